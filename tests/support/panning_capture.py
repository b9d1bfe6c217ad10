"""panning_capture.py FOLDER FRAMES [CUT]...: a small jittered capture of a texture that pans."""
import json
import sys
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

WIDTH, HEIGHT = 64, 40
SPEED = np.array([1.25, 0.5])


def halton(index, base):
    return (index % base + halton(index // base, base)) / base if index else 0


def save(path, channels, pixels, kind):
    spec = oiio.ImageSpec(WIDTH, HEIGHT, len(channels), kind)
    spec.channelnames = tuple(channels)
    spec.attribute("DateTime", "2000:01:01 00:00:00")
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(pixels.astype(np.float32)) and file.close()


def texture(seed, positions):
    random = np.random.default_rng(seed)
    waves = np.sin(positions @ random.uniform(-0.9, 0.9, (2, 12)) + random.uniform(0, 7, 12))
    return 0.4 + 0.3 * np.tanh(waves @ random.normal(0, 0.6, (12, 3)))


def main(folder, count, cuts):
    folder.mkdir(parents=True)
    centres = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=-1) + 0.5
    frames = []
    for number in range(1, count + 1):
        jitter = [halton(number, 2) - 0.5, halton(number, 3) - 0.5]
        shot = sum(cut <= number for cut in cuts)
        colour = texture(shot, centres + jitter + SPEED * number)
        save(folder / f"color.{number:04}.exr", "RGB", colour, "half")
        save(folder / f"depth.{number:04}.exr", "Z", np.full((HEIGHT, WIDTH, 1), 5), "float")
        save(folder / f"motion.{number:04}.exr", "RG", np.tile(SPEED, (HEIGHT, WIDTH, 1)), "half")
        frames.append({"frame": number, "jitter": jitter, "cut": number in cuts})
    (folder / "camera.json").write_text(json.dumps({"version": 1, "frames": frames}))


main(Path(sys.argv[1]), int(sys.argv[2]), [int(cut) for cut in sys.argv[3:]])
