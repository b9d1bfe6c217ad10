"""Checks a capture against its own pixels, without taa: verify.py FOLDER

Points rebuilt from depth, jitter and matrices must lie on scene.py's floor and wall. Where only the camera
moves, the vectors must be those that the matrices give, with the lens held still.
"""
import json
import sys

import numpy as np
import OpenImageIO as oiio


def load(path, names):
    image = oiio.ImageBuf(path)
    channels = list(image.spec().channelnames)
    return image.get_pixels(oiio.FLOAT)[..., [channels.index("ViewLayer." + name) for name in names]].astype(
        float
    )


def camera_points(entry, depth, jitter):
    height, width = depth.shape
    y, x = np.mgrid[:height, :width] + 0.5
    ndc = np.stack([(x + jitter[0]) / width * 2 - 1, 1 - (y + jitter[1]) / height * 2], -1)
    projection = np.reshape(entry["projection"], (4, 4))
    w = projection[3, 3] - projection[3, 2] * depth
    xy = (ndc * w[..., None] + projection[:2, 2] * depth[..., None] - projection[:2, 3]) / np.diag(
        projection
    )[:2]
    return np.concatenate([xy, -depth[..., None], np.ones((height, width, 1))], -1)


def world_points(entry, depth, jitter):
    return camera_points(entry, depth, jitter) @ np.linalg.inv(np.reshape(entry["view"], (4, 4))).T


def pixels(entry, points):
    clip = points @ (np.reshape(entry["projection"], (4, 4)) @ np.reshape(entry["view"], (4, 4))).T
    return clip[..., :2] / clip[..., 3:] * [points.shape[1] / 2, -points.shape[0] / 2]


folder = sys.argv[1]
entries = json.load(open(folder + "/camera.json"))["frames"]
for previous, entry in zip(entries, entries[1:]):
    layers = load(
        f"{folder}/{entry['frame']:04d}.exr",
        ["Depth.Z", "Vector.X", "Vector.Y", "Normal.X", "Normal.Y", "Normal.Z"],
    )
    depth, motion, normal = layers[..., 0], layers[..., 1:3] * [1, -1], layers[..., 3:]
    points = world_points(entry, depth, entry["jitter"])

    # The error is measured in pixels, as the further jitter that would put the points on their planes.
    floor = normal[..., 2] > 0.999
    wall = (points[..., 1] > 2.5) & (abs(normal[..., 2]) < 0.01) & (depth < 1e9)
    rows, offsets = [], []
    for origin, is_on in (((0, 0, 0), floor), ((0.5, 4, 1), wall)):

        def distance(jitter):
            return np.sum((world_points(entry, depth, jitter)[..., :3] - origin) * normal, -1)[is_on]

        here = distance(entry["jitter"])
        rows.append(np.stack([distance(np.add(entry["jitter"], step)) - here for step in np.eye(2)], -1))
        offsets.append(here)
    slopes = np.concatenate(rows)
    assert np.linalg.matrix_rank(slopes, 1e-3) == 2
    jitter_error = np.abs(np.linalg.lstsq(slopes, np.concatenate(offsets), rcond=None)[0]).max()

    solid = depth < 1e9
    expected = pixels({**entry, "view": previous["view"]}, points) - pixels(entry, points)
    motion_error = 0 if entry.get("cut") else np.abs(motion - expected)[solid].max()
    print(f"frame {entry['frame']}: jitter off by {jitter_error:.4f} px, motion by {motion_error:.4f} px")
    if not (jitter_error < 0.02 and motion_error < 0.02 and solid.mean() > 0.3):
        sys.exit(1)
