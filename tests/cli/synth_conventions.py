"""Checks captures from `taa synth --engine NAME`, in folders named after their engines.

The native one is checked against its own log. The others are checked against it by the engines' formulas,
which are written out here so that they share nothing with the preset table.
"""
import json
import sys

import numpy as np
import OpenImageIO as oiio

# For each: stored motion to native pixels, the signs of logged jitter, and its unit in picture sizes.
UNREAL_BIAS = 32767 / 65535
ENGINES = {
    "native": (lambda v, size: v, (1, 1), None),
    "blender": (lambda v, size: v * (1, -1), (1, 1), None),
    "unreal": (lambda v, size: (v - UNREAL_BIAS) / 0.2495 * size * (-0.5, 0.5), (-1, -1), None),
    "unreal-mrq": (lambda v, size: (v - 0.5) * size * (-1, 1), (-1, -1), None),
    "unity-urp": (lambda v, size: v * size * (-1, 1), (-1, 1), None),
    "unity-hdrp": (lambda v, size: v * size * (-1, 1), (1, -1), None),
    "godot": (lambda v, size: v * size, (-1, -1), 0.5),
    "bevy": (lambda v, size: -v * size, (1, 1), None),
    "falcor": (lambda v, size: v * size, (-1, 1), 1),
    "fsr": (lambda v, size: v, (-1, -1), None),
    "xess": (lambda v, size: v, (-1, -1), None),
}
UNWRITTEN = {"unreal": 0, "godot": -1}
DEPTH_BUFFERS = {"unreal": 0, "unity-urp": 0, "unity-hdrp": 0, "godot": 0, "bevy": 0,
                 "falcor": 1, "fsr": 1, "xess": 1}  # the value of the sky


def read(engine, name):
    return oiio.ImageBuf(f"{engine}/{name}.0002.exr").get_pixels(oiio.FLOAT).astype(np.float64)


def load_log(engine):
    with open(f"{engine}/camera.json") as file:
        return json.load(file)


def matrix(log, index, name):
    values = np.reshape(log["frames"][index][name], (4, 4))
    return values.T if log.get("conventions", {}).get("matrix-layout") == "columns" else values


def camera_motion(log, depth, size):
    rows, columns = np.indices(depth.shape)
    pixels = np.stack([columns, rows], -1) + 0.5 + log["frames"][1]["jitter"]
    rays = (2 * pixels / size - 1) * (1, -1) / np.diag(matrix(log, 1, "projection"))[:2]
    points = np.dstack([rays * depth[..., None], -depth, np.ones_like(depth)])
    back = matrix(log, 0, "projection") @ matrix(log, 0, "view") @ np.linalg.inv(matrix(log, 1, "view"))
    clip = points @ back.T
    return (clip[..., :2] / clip[..., 3:] * (1, -1) + 1) * size / 2 - pixels


def main(engines):
    native_log, motion, depth = load_log("native"), read("native", "motion"), read("native", "depth")[..., 0]
    size, sky = np.array(depth.shape[::-1]), depth > 1e9
    is_still = np.abs(camera_motion(native_log, depth, size) - motion).max(-1) < 0.01
    assert sky.any() and is_still[sky].all() and 0.7 < is_still.mean() < 1
    assert np.median(np.abs(motion).max(-1)) > 0.1

    for engine in engines:
        to_pixels, signs, unit = ENGINES[engine]
        log, stored = load_log(engine), read(engine, "motion")
        written = np.ones_like(sky)
        if engine in UNWRITTEN:
            written = (stored != UNWRITTEN[engine]).any(-1)
            assert not written[sky].any() and written[~is_still].all(), engine
        np.testing.assert_allclose(to_pixels(stored, size)[written], motion[written],
                                   atol=0.01, err_msg=engine)

        jitter = np.multiply(log["frames"][1]["jitter"], signs) * (size * unit if unit else 1)
        np.testing.assert_allclose(jitter, native_log["frames"][1]["jitter"], atol=1e-6, err_msg=engine)
        np.testing.assert_allclose(matrix(log, 1, "view"), matrix(native_log, 1, "view"), err_msg=engine)

        expected = depth
        if engine in DEPTH_BUFFERS:
            projection = matrix(log, 1, "projection")
            expected = np.where(sky, DEPTH_BUFFERS[engine], projection[2, 3] / depth - projection[2, 2])
        np.testing.assert_allclose(read(engine, "depth")[..., 0], expected, rtol=1e-6, err_msg=engine)


main(sys.argv[1:])
