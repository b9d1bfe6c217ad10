"""How a picture is scored against truth: PSNR on sRGB(c / (1 + c))."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from learn import exr

FIRST_WARM_FRAME = 12


class Score(NamedTuple):
    warm: float  # from FIRST_WARM_FRAME on
    cold: float  # before it
    temporal: float  # the change from one warm frame to the next, against the truth's


def displayed(rgb: Any) -> Any:
    """Takes an array or a tensor."""
    compressed = rgb.clip(min=0) / (1 + rgb.clip(min=0))
    curve = 1.055 * compressed.clip(min=0.0031308) ** (1 / 2.4) - 0.055
    return 12.92 * compressed * (compressed <= 0.0031308) + curve * (compressed > 0.0031308)


def psnr(errors: list[NDArray[np.float32]]) -> float:
    return float(-10 * np.log10(np.mean([np.mean(np.square(error, dtype=float)) for error in errors])))


def read_frames(folder: Path, stem: str) -> dict[int, NDArray[np.float32]]:
    return {int(file.name.split(".")[1]): exr.read(file, "RGB") for file in folder.glob(f"{stem}.*.exr")}


def score(result: dict[int, NDArray[np.float32]], truth: dict[int, NDArray[np.float32]]) -> Score:
    errors = {frame: displayed(result[frame]) - displayed(picture) for frame, picture in truth.items()}
    warm = {frame: error for frame, error in errors.items() if frame >= FIRST_WARM_FRAME}
    return Score(
        psnr(list(warm.values())),
        psnr([error for frame, error in errors.items() if frame not in warm]),
        psnr([error - warm[frame - 1] for frame, error in warm.items() if frame - 1 in warm]),
    )
