"""Adds small, bright, soft particles to a capture, with no depth or vectors and a mask of their opacity.

They only add light, so adding their mean over each pixel to the truth keeps it exact.
"""

import math
import random
from typing import Any

import torch
from torch import Tensor

from learn.common import grid, join
from learn.patterns import noise


def add_swarm(arrays: dict[str, Tensor], choice: random.Random) -> None:
    def spread(low: float, high: float) -> float:
        return low * (high / low) ** choice.random()

    frames, height, width = arrays["depth"].shape
    device = arrays["depth"].device
    speed, heading = spread(0.7, 12), choice.uniform(0, math.tau)
    side, largest, presence = choice.uniform(20, 48), spread(1.5, 6), choice.uniform(0.2, 0.7)
    peak, mask_gain, mask_power = spread(2, 150), spread(0.6, 1.5), choice.choice([0.5, 0.5, 1])
    hue = torch.tensor([choice.uniform(0.2, 1) for _ in range(3)], device=device)
    seed = torch.tensor(choice.randrange(1000), device=device)
    travel = speed * torch.arange(frames, device=device)[:, None, None]
    centres = join(
        torch.arange(width, device=device) + 0.5 - math.cos(heading) * travel,
        torch.arange(height, device=device)[:, None] + 0.5 - math.sin(heading) * travel,
    )
    # One particle at most in each cell of a moving grid.
    cell = (centres / side).floor()
    apart = centres - side * (cell + 0.35 + 0.3 * join(noise(cell, seed), noise(cell, seed + 1)))
    radius = largest * (0.6 + 0.4 * noise(cell, seed + 2))
    is_there = noise(cell, seed + 3) < presence

    def opacity(offset: Tensor) -> Tensor:
        return (1 - (apart + offset).square().sum(-1) / radius**2).clamp(min=0).square() * is_there

    light = peak * hue * arrays["exposure"].to(device)[:, None, None, None]
    seen = opacity(arrays["jitter"][:, None, None])
    arrays["colour"][..., :3] += light * seen[..., None]
    mask = (mask_gain * seen**mask_power).clamp(max=1)
    arrays["colour"][..., 3] = torch.maximum(arrays["colour"][..., 3], mask)
    offsets = (grid(4, seed) + 0.5) / 4 - 0.5
    arrays["truth"] += light * torch.stack([opacity(offset) for offset in offsets]).mean(0)[..., None]


def sometimes_add(arrays: dict[str, Any], seed: int, device: str) -> dict[str, Any]:
    choice = random.Random(f"sparks {seed}")
    if choice.random() > 0.4 or arrays["truth"].shape[:3] != arrays["depth"].shape:
        return arrays
    tensors = {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
    for _ in range(2):
        add_swarm(tensors, choice)
    return tensors
