"""Writes a small jittered capture of a texture that pans."""
import argparse
import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

from captures import halton

WIDTH, HEIGHT = 64, 40
SPEED = np.array([1.25, 0.5])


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


def main(folder, count, cuts, still, sign):
    folder.mkdir(parents=True)
    centres = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=-1) + 0.5
    frames = []
    for number in range(1, count + 1):
        jitter = [halton(number, 2) - 0.5, halton(number, 3) - 0.5]
        shot = sum(cut <= number for cut in cuts)
        colour = texture(shot, centres + jitter + SPEED * max(number - still, 0))
        save(folder / f"color.{number:04}.exr", "RGB", colour, "half")
        save(folder / f"depth.{number:04}.exr", "Z", np.full((HEIGHT, WIDTH, 1), 5), "float")
        motion = SPEED * sign * (number > still)
        save(folder / f"motion.{number:04}.exr", "RG", np.tile(motion, (HEIGHT, WIDTH, 1)), "half")
        frames.append({"frame": number, "jitter": jitter, "cut": number in cuts})
    (folder / "camera.json").write_text(json.dumps({"version": 1, "frames": frames}))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("count", type=int)
parser.add_argument("cuts", type=int, nargs="*")
parser.add_argument("--still", type=int, default=0, help="frames before the pan starts")
parser.add_argument("--sign", type=int, default=1, help="multiplies the stored motion")
main(**vars(parser.parse_args()))
