"""Reads, writes and rewrites captures for the tests of inspect and the check."""
import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio


def load(path):
    # Not ImageBuf, whose cache gives the old pixels of a file rewritten within a second.
    file = oiio.ImageInput.open(str(path))
    assert file, oiio.geterror()
    pixels = file.read_image(oiio.FLOAT)
    file.close()
    return pixels.astype(np.float64)


def save(path, channels, pixels, kind="float"):
    height, width = pixels.shape[:2]
    spec = oiio.ImageSpec(width, height, len(channels), kind)
    spec.channelnames = tuple(channels)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec)
    assert file.write_image(np.ascontiguousarray(pixels.reshape(height, width, -1), np.float32))
    assert file.close()


def load_frames(folder):
    return json.loads((Path(folder) / "camera.json").read_text())["frames"]


def save_frames(folder, frames):
    (Path(folder) / "camera.json").write_text(json.dumps({"version": 1, "frames": frames}))


def halton(index, base):
    return (index % base + halton(index // base, base)) / base if index else 0


def per_unit(unit, size):
    return {"pixels": np.ones(2), "uv": np.array(size, float), "ndc": np.array(size) / 2}[unit]


def stored_motion(motion, jitter_step, convention):
    """Native vectors as a convention, given by taa's flag names, would store them."""
    if convention.get("motion-jitter") == "included":
        motion = motion + jitter_step
    motion = motion / per_unit(convention.get("motion-unit", "pixels"), motion.shape[1::-1])
    motion = motion * (-1 if convention.get("motion-direction") == "from-previous" else 1)
    return motion * (1, -1 if convention.get("motion-y") == "up" else 1)


def stored_jitter(jitter, size, convention):
    signs = (-1 if convention.get("jitter-x") == "left" else 1,
             -1 if convention.get("jitter-y") == "up" else 1)
    return list(np.array(jitter) * signs / per_unit(convention.get("jitter-unit", "pixels"), size))


def stored_depth(depth, kind, near=0.1, far=1000):
    if kind == "linear":
        return depth
    depth = np.where(depth > 0, depth, np.inf)
    reversed_depth = np.clip((near / depth - near / far) / (1 - near / far), 0, 1)
    return reversed_depth if kind == "reversed" else 1 - reversed_depth
