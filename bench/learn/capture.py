"""Turns a native capture with truth into the arrays that training holds."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learn import exr

Arrays = dict[str, NDArray[Any]]


def depth_step(frame: dict[str, Any], previous: dict[str, Any], width: int, height: int) -> list[float]:
    """As `struct depth_step`, for a perspective camera: three scales and one offset."""
    view, earlier_view = (np.reshape(entry["view"], (4, 4)) for entry in (frame, previous))
    lens = np.reshape(frame["projection"], (4, 4))
    row = -(earlier_view @ np.linalg.inv(view))[2]
    ray = np.array(
        [
            [2 / width / lens[0, 0], 0, (lens[0, 2] - 1) / lens[0, 0]],
            [0, -2 / height / lens[1, 1], (lens[1, 2] + 1) / lens[1, 1]],
            [0, 0, -1],
        ]
    )
    return [*(row[:3] @ ray), row[3]]


def read(folder: Path) -> Arrays:
    """The first axis of each array is the frame. `colour` has the reactive mask as its fourth channel."""
    frames = json.loads((folder / "camera.json").read_text())["frames"]

    def buffer(name: str, channels: str) -> NDArray[np.float32]:
        return np.stack([exr.read(folder / f"{name}.{frame['frame']:04d}.exr", channels) for frame in frames])

    depth = buffer("depth", "Z")[..., 0]
    reactive = buffer("reactive", "Y") if any(folder.glob("reactive.*")) else np.zeros_like(depth)[..., None]
    height, width = depth.shape[1:]
    starts = [i for i, frame in enumerate(frames) if i == 0 or frame.get("cut")] + [len(frames)]
    depth[(depth <= 0) | (depth >= 1e9)] = 1e10
    return {
        "colour": np.concatenate([buffer("color", "RGB"), np.round(reactive * 255) / 255], -1).astype(
            np.float16
        ),
        "depth": depth,
        "motion": buffer("motion", "RG"),
        "truth": buffer("truth", "RGB").astype(np.float16),
        "jitter": np.array([frame["jitter"] for frame in frames], np.float32),
        "exposure": np.array([frame.get("exposure", 1) for frame in frames], np.float32),
        "camera": np.array(
            [depth_step(frame, frames[max(i - 1, 0)], width, height) for i, frame in enumerate(frames)],
            np.float32,
        ),
        "shot": np.array(
            [(first, end - 1) for first, end in zip(starts, starts[1:]) for _ in range(first, end)]
        ),
    }
