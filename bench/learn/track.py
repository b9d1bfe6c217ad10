"""Surface tracking, as shaders/offline/track.glsl does it. Tensors are patch x visit x pixel."""

from typing import NamedTuple

import torch
from torch import Tensor

from learn.clips import Clips
from learn.common import bilinear_weights, confine, depth_one_frame_earlier, grid


class Quad(NamedTuple):
    address: Tensor
    motions: Tensor
    fraction: Tensor
    inside: Tensor


class Surface(NamedTuple):
    motion: Tensor
    depth: Tensor


class Track(NamedTuple):
    position: Tensor
    anchor: Tensor  # where its quad was located, before the last correction
    motion: Tensor
    depth: Tensor
    coverage: Tensor
    lost: Tensor
    surprise: Tensor
    gaps: Tensor


def taxicab(vector: Tensor) -> Tensor:
    return vector.abs().sum(-1)


def offsets(quad: Quad) -> Tensor:
    return grid(2, quad.fraction) - quad.fraction[..., None, :]


def starts_shot(clips: Clips, frame: Tensor) -> Tensor:
    return clips.shot[frame][..., 0] == frame


def locate_quad(clips: Clips, frame: Tensor, position: Tensor) -> Quad:
    on_grid = confine(position - 0.5 - clips.jitter[frame], -2, clips.width + 1, clips.height + 1)
    texels = on_grid.floor().long()[..., None, :] + grid(2, position)
    inside = (texels == confine(texels, 0, clips.width - 1, clips.height - 1)).all(-1)
    source = torch.minimum(frame + starts_shot(clips, frame), clips.shot[frame][..., 1])
    motions = clips.motion[clips.address(source[..., None], texels)]
    return Quad(clips.address(frame[..., None], texels), motions, on_grid - on_grid.floor(), inside.float())


def quad_of(clips: Clips, frame: Tensor, track: Track) -> Quad:
    quad = locate_quad(clips, frame, track.anchor)
    return Quad(quad.address, quad.motions, quad.fraction + (track.position - track.anchor), quad.inside)


def farthest_surface(clips: Clips, frame: Tensor, position: Tensor) -> Surface:
    quad = locate_quad(clips, frame, position)
    depth, which = clips.depth[quad.address].max(-1, keepdim=True)
    return Surface(torch.take_along_dim(quad.motions, which[..., None], -2)[..., 0, :], depth[..., 0])


def settle(
    clips: Clips, frame: Tensor, position: Tensor, surface: Surface, lost: Tensor, forward: Tensor
) -> Track:
    quad = locate_quad(clips, frame, position)
    gaps = (clips.depth[quad.address] / surface.depth[..., None] - 1).clamp(max=1)
    on_surface = (bilinear_weights(quad.fraction) + 0.005) * quad.inside * (2 - 20 * gaps.abs()).clamp(0, 1)
    changes = quad.motions - surface.motion[..., None, :]
    weights = on_surface / (0.125 + (changes * changes).sum(-1))
    weights = weights / (weights.sum(-1, keepdim=True) + 1e-12)
    change, coverage = (weights[..., None] * changes).sum(-2), on_surface.sum(-1)
    return Track(
        position - change * forward[..., None],
        position,
        surface.motion + change,
        surface.depth * (1 + (weights * gaps).sum(-1)),
        coverage,
        lost + (1 - 250 * coverage).clamp(0, 1),
        taxicab(change),
        gaps,
    )


def visit_centre(clips: Clips, frame: Tensor, position: Tensor, surface: Surface) -> tuple[Surface, Track]:
    """Also returns the refined surface, from which the other visits start."""
    track = settle(clips, frame, position, surface, torch.zeros_like(surface.depth), frame < 0)
    return Surface(track.motion, track.depth), track


def choose(condition: Tensor, chosen: Tensor, other: Tensor) -> Tensor:
    return torch.where(condition if chosen.dim() == condition.dim() else condition[..., None], chosen, other)


def visit(clips: Clips, centre: Tensor, time: Tensor, origin: Tensor, start: Surface, last: Track) -> Track:
    """One step outwards, back or forward as the sign of each patch's `time` says."""
    restart, back, frame = time.abs() <= 1, time < 0, centre + time
    position, motion = choose(restart, origin, last.position), choose(restart, start.motion, last.motion)
    depth, lost = choose(restart, start.depth, last.depth), last.lost * ~restart
    earlier = depth_one_frame_earlier(clips.camera[frame + back], position, depth)
    surface = Surface(motion, choose(back, earlier, depth * (depth / earlier)))
    first = settle(clips, frame, position + choose(back, motion, -motion), surface, lost, ~back)
    second = settle(clips, frame, first.position, Surface(first.motion, first.depth), lost, ~back)
    again = ~back & (first.surprise >= 0.3)
    second = second._replace(surprise=first.surprise + second.surprise)
    return Track(*(choose(again, *parts) for parts in zip(second, first)))


def front_surface(clips: Clips, centre: Tensor, times: Tensor, start: Surface, back: Track) -> Surface:
    """As look_for_front in survey.glsl. Visits that pad a short window have time 0."""
    quad = quad_of(clips, centre + times, back)
    parallax = quad.motions - back.motion[..., None, :]
    time = times[..., None]
    landing = (offsets(quad) + time[..., None] * parallax).abs().amax(-1)
    is_first = (torch.arange(times.shape[1], device=times.device) == 0)[:, None, None]
    is_searched = (time != 0) & (time.abs() <= 2) & ~starts_shot(clips, centre + times)[..., None]
    crosses = is_first | (is_searched & (quad.inside > 0) & (landing < 0.7))
    depths = clips.depth[quad.address] * (start.depth / back.depth)[..., None]
    ranks = (depths * (1 + 0.1 * time.abs().sqrt())).masked_fill(~crosses, 1e30)

    def by_pixel(values: Tensor) -> Tensor:
        return values.transpose(1, 2).flatten(2)[:, None]

    which = by_pixel(ranks).argmin(-1, keepdim=True)
    shift = torch.cat([by_pixel(parallax[..., axis]).gather(-1, which) for axis in range(2)], -1)
    return Surface(start.motion + shift, by_pixel(depths).gather(-1, which)[..., 0])
