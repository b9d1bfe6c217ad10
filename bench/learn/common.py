"""Tensor versions of shaders/lib/network.glsl and mixing.glsl. Channels are the last axis."""

import torch
from torch import Tensor

DARKEST = 1e-12
SKY_DEPTH = 1e10


def brightness(rgb: Tensor) -> Tensor:
    return rgb.mean(-1).clamp(min=0)


def stops(value: Tensor, level: Tensor) -> Tensor:
    return 0.5 * torch.log2((value / level).clamp(0, 1024) + 1 / 32)


def display_level(level: Tensor) -> Tensor:
    return 2 * level / (level + 0.5) - 1


def squash(value: Tensor, knee: float) -> Tensor:
    return value / (value.abs() + knee)


def sigmoid(logit: Tensor) -> Tensor:
    return torch.sigmoid(0.6931472 * logit.clamp(-40, 40))


def reactive_trust(reactive: Tensor) -> Tensor:
    return 1 - reactive**4


def length(vector: Tensor) -> Tensor:
    return (vector * vector).sum(-1).sqrt()


def smoothstep(low: float, high: float, value: Tensor) -> Tensor:
    t = ((value - low) / (high - low)).clamp(0, 1)
    return t * t * (3 - 2 * t)


def bilinear_weights(fraction: Tensor) -> Tensor:
    x, y = fraction[..., 0], fraction[..., 1]
    return torch.stack([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y], -1)


def grid(side: int, like: Tensor) -> Tensor:
    """The (x, y) of a square's cells, row by row."""
    index = torch.arange(side * side, device=like.device)
    return torch.stack([index % side, torch.div(index, side, rounding_mode="floor")], -1)


def confine(point: Tensor, low: float, right: float, bottom: float) -> Tensor:
    return torch.stack([point[..., 0].clamp(low, right), point[..., 1].clamp(low, bottom)], -1)


def join(*parts: Tensor) -> Tensor:
    """Stack scalar features, broadcasting them to one shape."""
    return torch.stack(torch.broadcast_tensors(*parts), -1)


def depth_one_frame_earlier(camera: Tensor, position: Tensor, depth: Tensor) -> Tensor:
    """`camera` is a perspective depth step: three scales and one offset."""
    scale = camera[..., 0] * position[..., 0] + camera[..., 1] * position[..., 1] + camera[..., 2]
    earlier = torch.maximum(depth * scale + camera[..., 3], 1e-6 * depth)
    return torch.where(depth >= SKY_DEPTH, torch.full_like(depth, SKY_DEPTH), earlier)
