"""The real-time resolve with default settings, as shaders/realtime does it, in a form that can be trained.

Tensors are stream x row x column, then whatever else. Each stream works on its own crop of a capture,
and sees nothing outside it, which gives the network many borders to learn from.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from learn.clips import Clips
from learn.common import (
    DARKEST,
    bilinear_weights,
    brightness,
    confine,
    depth_one_frame_earlier,
    display_level,
    grid,
    join,
    length,
    reactive_trust,
    sigmoid,
    smoothstep,
    squash,
    stops,
)
from learn.layers import Network

MIDDLE = 4
AROUND_CENTRE = (4, 5, 7, 8)
DEPTH_TOLERANCE = 0.03
LEAST_BLEND = 0.02


class Streams(NamedTuple):
    frame: Tensor
    origin: Tensor  # of the crop
    continues: Tensor  # False where there is no history
    tint: Tensor  # multiplies the colours
    mask_strength: Tensor  # multiplies the reactive mask
    level_error: Tensor  # multiplies the level that the network is told of


class Geometry(NamedTuple):
    motion: Tensor
    hidden: Tensor
    features: Tensor
    behind: Tensor


def each(values: Tensor) -> Tensor:
    """A value for each stream, shaped to go with its pixels."""
    return values[:, None, None]


def crop_pixels(state: Tensor) -> Tensor:
    rows = torch.arange(state.shape[1], device=state.device)
    columns = torch.arange(state.shape[2], device=state.device)
    return join(columns[None, :], rows[:, None])[None]


def in_crop(state: Tensor, texels: Tensor) -> Tensor:
    return confine(texels, 0, state.shape[2] - 1, state.shape[1] - 1)


def is_last(state: Tensor, step: Tensor | int) -> Tensor:
    """Whether a step along x or y would leave the crop."""
    local = crop_pixels(state)
    return (in_crop(state, local + step) == local).any(-1)


def on_border(state: Tensor) -> Tensor:
    return (is_last(state, -1) | is_last(state, 1)).float()


def addresses(clips: Clips, streams: Streams, state: Tensor, frame: Tensor, steps: Tensor) -> Tensor:
    """Of several texels for each pixel, at those steps from it."""
    texels = in_crop(state, crop_pixels(state)[..., None, :] + steps)
    return clips.address(each(frame)[..., None], texels + each(streams.origin)[..., None, :])


def dilate_and_disocclude(clips: Clips, streams: Streams, state: Tensor, near: list[Tensor]) -> Geometry:
    depths = [clips.depth[address] for address in near]
    own = depths[MIDDLE]
    nearest, chosen, is_edge = own, near[MIDDLE], own < 0
    for i, depth in enumerate(depths):
        chosen = torch.where(depth < nearest, near[i], chosen)
        nearest = torch.minimum(nearest, depth)
        if i < MIDDLE:
            is_edge = is_edge | (own * (depth + depths[8 - i]) > 2.02 * depth * depths[8 - i])
    steps = [(depths[i] - own).abs() for i in (3, 5, 1, 7)]
    slope = (torch.minimum(steps[0], steps[1]) + torch.minimum(steps[2], steps[3])) / own
    motion = clips.motion[torch.where(is_edge, chosen, near[MIDDLE])]

    previous = (streams.frame - 1).clamp(min=0)
    shift = motion - each(clips.jitter[previous])
    quad = addresses(clips, streams, state, previous, shift.floor().long()[..., None, :] + grid(2, own))
    earlier = clips.depth[quad]
    nearest_earlier, which = earlier.min(-1, keepdim=True)
    centre = crop_pixels(state) + each(streams.origin) + 0.5
    expected = depth_one_frame_earlier(each(clips.camera[streams.frame]), centre, nearest)
    skip_first = (
        each(clips.shot[previous, 0] == previous) * (clips.width * clips.height) * each(streams.continues)
    )
    parallax = length(motion - clips.motion[quad.gather(-1, which)[..., 0] + skip_first])
    is_other = smoothstep(0.25, 1.0, parallax)
    tolerance = DEPTH_TOLERANCE * (8 - 7 * is_other) + slope
    in_front = earlier * (1 + tolerance[..., None]) < expected[..., None]
    covered = (in_front * bilinear_weights(shift - shift.floor())).sum(-1)
    has_four = quad[..., 3] - quad[..., 0] == clips.width + 1
    hidden = torch.maximum((in_front.all(-1) & has_four).float(), is_other * smoothstep(0.6, 0.9, covered))
    hidden = torch.maximum(hidden, in_front.any(-1) * (0.5 * parallax - 1).clamp(0, 1))

    evidence = join(
        covered,
        squash(parallax, 0.25),
        squash(torch.log2(nearest_earlier[..., 0] / expected), 0.1),
        squash(length(motion - clips.motion[near[MIDDLE]]), 0.25),
    )
    continues = each(streams.continues)[..., None]
    return Geometry(motion * continues, hidden, evidence * continues, 1 - nearest / own)


def catmull_rom(fraction: Tensor) -> Tensor:
    """The weights of 4x4 texels; those of the corners are 0."""
    f, g = fraction, 1 - fraction
    linear = join(0 * f, g, f, 0 * f)
    cubic = join(-0.5 * f * g * g, g + f * g * (1 - 1.5 * f), f + f * g * (1 - 1.5 * g), -0.5 * f * f * g)
    return (
        linear[..., 1, :, None] * cubic[..., 0, None, :]
        + (cubic - linear)[..., 1, :, None] * linear[..., 0, None, :]
    ).flatten(-2)


def fetch(state: Tensor, texels: Tensor) -> Tensor:
    count, height, width, channels = state.shape
    texels = in_crop(state, texels)
    stream = torch.arange(count, device=state.device)[:, None, None, None]
    return state.reshape(-1, channels)[(stream * height + texels[..., 1]) * width + texels[..., 0]]


def reproject(history: Tensor, motion: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Return the filtered and the bilinear history, and the least and most that it may be."""
    fraction = motion - motion.floor()
    taps = fetch(history, (crop_pixels(history) + motion.floor().long())[..., None, :] + grid(4, motion) - 1)
    a, b, c, d = (taps[..., i, :] for i in (5, 6, 9, 10))
    lowest = torch.minimum(torch.minimum(a, b), torch.minimum(c, d))
    highest = torch.maximum(torch.maximum(a, b), torch.maximum(c, d))
    spread = highest - lowest
    lowest = lowest - 0.25 * torch.minimum(lowest.abs(), spread)
    highest = highest + 0.25 * torch.minimum(highest.abs(), spread)
    x, y = fraction[..., :1], fraction[..., 1:]
    bilinear = (a + x * (b - a)) * (1 - y) + (c + x * (d - c)) * y
    return (taps * catmull_rom(fraction)[..., None]).sum(-2).clamp(lowest, highest), bilinear, lowest, highest


def quadratic_spline(offset: Tensor) -> Tensor:
    return join(0.5 * (0.5 - offset) ** 2, 0.75 - offset**2, 0.5 * (0.5 + offset) ** 2)


class Realtime(nn.Module):
    def __init__(self, hidden: tuple[int, ...] = (24, 16)) -> None:
        super().__init__()
        self.network = Network(30, *hidden, 11, quiet=True)

    def forward(
        self, clips: Clips, streams: Streams, history: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the next history and memory."""
        local = crop_pixels(history)
        jitter = each(clips.jitter[streams.frame])
        mirror, offset = torch.where(jitter > 0, -1, 1), jitter.abs().clamp(max=0.75)
        near = addresses(clips, streams, history, streams.frame, mirror[..., None, :] * (grid(3, local) - 1))
        samples = clips.colour[near][..., :3].float() * each(streams.tint)[..., None, :]
        masks = clips.colour[near][..., 3].float() * each(streams.mask_strength)[..., None]
        reactive = masks[..., MIDDLE]
        spline = (
            quadratic_spline(offset[..., 1])[..., :, None] * quadratic_spline(offset[..., 0])[..., None, :]
        ).flatten(-2)
        mean, lowest, highest = (samples * spline[..., None]).sum(-2), samples.amin(-2), samples.amax(-2)
        around = torch.stack([samples[..., i, :] for i in AROUND_CENTRE], -2)

        geometry = dilate_and_disocclude(clips, streams, history, list(near.unbind(-1)))
        position = local + geometry.motion
        exists = (
            each(streams.continues)
            & (position > -0.75).all(-1)
            & (position[..., 0] < history.shape[2] - 0.25)
            & (position[..., 1] < history.shape[1] - 0.25)
        )[..., None]
        ratio = each(clips.exposure[streams.frame] / clips.exposure[(streams.frame - 1).clamp(min=0)])[
            ..., None
        ]
        old, blurred, old_lowest, old_highest = (
            torch.where(exists, part * ratio, mean) for part in reproject(history, geometry.motion)
        )
        fraction = geometry.motion - geometry.motion.floor()
        remembered = fetch(memory, (local + geometry.motion.floor().long())[..., None, :] + grid(2, local))
        remembered = (remembered * bilinear_weights(fraction)[..., None]).sum(-2)
        variance = torch.where(exists[..., 0], remembered[..., 0], torch.ones_like(reactive))
        rectified = old.clamp(lowest, highest)

        level = 0.5 * (brightness(mean) + brightness(blurred)) + DARKEST
        ranges = join(
            *brightness(around).unbind(-1),
            brightness(mean),
            brightness(lowest),
            brightness(highest),
            (brightness(around) * bilinear_weights(offset)).sum(-1),
            brightness(blurred),
            brightness(old_lowest),
            brightness(old_highest),
            brightness(rectified),
        )
        change = (mean - blurred) / level[..., None]
        hue_change = (change[..., 0] - change[..., 1]).abs() + (change[..., 2] - change[..., 1]).abs()
        choices = self.network(
            torch.cat(
                [
                    stops(ranges, level[..., None]) - stops(brightness(old), level)[..., None],
                    join(
                        squash(hue_change, 0.3),
                        squash((old - rectified).abs().sum(-1) / level, 0.3),
                        join(*(masks[..., i] for i in AROUND_CENTRE)).amax(-1).sqrt(),
                        display_level(level * each(streams.level_error)),
                        2 * offset[..., 0],
                        2 * offset[..., 1],
                        2 * (fraction * (1 - fraction)).sum(-1),
                        squash(length(geometry.motion), 0.5),
                    ),
                    geometry.features,
                    0.25 * torch.log2(variance)[..., None],
                    remembered[..., 1:] * exists,
                    join(on_border(history) + is_last(history, mirror), geometry.behind),
                ],
                -1,
            )
        )

        weights = (bilinear_weights(offset) + 0.01) * torch.exp2(choices[..., :4].clamp(-20, 20))
        mean_weight = torch.exp2((choices[..., 6:7] - 2).clamp(-20, 20))
        present = ((around * weights[..., None]).sum(-2) + mean_weight * mean) / (
            weights.sum(-1, keepdim=True) + mean_weight
        )
        restored = (old + choices[..., 7:8] * (old - blurred)).clamp(old_lowest, old_highest)
        past = torch.lerp(restored.clamp(lowest, highest), restored, sigmoid(choices[..., 5:6]))
        share = (
            sigmoid(choices[..., 4] - torch.log2(variance)).clamp(max=1 - LEAST_BLEND)
            * exists[..., 0]
            * (1 - geometry.hidden)
            * reactive_trust(reactive)
        )
        variance = (share * share * variance + (1 - share) ** 2).clamp(min=1 / 64)
        return (
            torch.lerp(present, past, share[..., None]),
            torch.cat([variance[..., None], squash(choices[..., 8:], 1.0)], -1),
        )
