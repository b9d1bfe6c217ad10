"""Many captures of one size, held on the device. A frame's number counts through all of them."""

from typing import Any

import torch
from torch import Tensor

from learn.common import confine


class Clips:
    def __init__(self, scales: list[float], frames: int, width: int, height: int, device: str) -> None:
        """`scales` gives the size of each capture's truth over its own."""
        self.count, self.frames, self.width, self.height = len(scales), frames, width, height
        total = self.count * frames
        pixels = total * width * height
        self.colour = torch.ones(pixels, 4, dtype=torch.float16, device=device)
        self.depth = torch.ones(pixels, device=device)
        self.motion = torch.zeros(pixels, 2, device=device)
        self.jitter = torch.zeros(total, 2, device=device)
        self.exposure = torch.ones(total, device=device)
        self.is_pattern = torch.zeros(total, dtype=torch.bool, device=device)
        self.has_lone_lines = torch.zeros(total, dtype=torch.bool, device=device)
        self.camera = torch.zeros(total, 4, device=device)
        self.shot = torch.arange(total, device=device)[:, None].repeat(1, 2)  # its first and last frame

        self.scale = torch.tensor(scales, dtype=torch.float32, device=device).repeat_interleave(frames)
        self.truth_size = (self.scale[:, None] * torch.tensor([width, height], device=device)).round().long()
        areas = self.truth_size.prod(-1)
        self.truth_start = areas.cumsum(0) - areas
        self.truth = torch.ones(int(areas.sum()), 3, dtype=torch.float16, device=device)

    def put(self, index: int, arrays: dict[str, Any]) -> None:
        """Takes what capture.read returns, as arrays or tensors."""
        first = index * self.frames
        starts = {"truth": int(self.truth_start[first])}
        starts.update({name: first * self.width * self.height for name in ("colour", "depth", "motion")})
        for name, array in arrays.items():
            target = getattr(self, name)
            values = torch.as_tensor(array + first if name == "shot" else array).reshape(
                -1, *target.shape[1:]
            )
            start = starts.get(name, first)
            target[start : start + len(values)] = values

    def address(self, frame: Tensor, texel: Tensor) -> Tensor:
        """Where a texel, clamped to the picture, lies in the colour, depth and motion arrays."""
        texel = confine(texel, 0, self.width - 1, self.height - 1)
        return (frame * self.height + texel[..., 1]) * self.width + texel[..., 0]

    def truth_at(self, frame: Tensor, pixel: Tensor) -> Tensor:
        width = self.truth_size[frame][..., 0]
        return self.truth[self.truth_start[frame] + pixel[..., 1] * width + pixel[..., 0]].float()
