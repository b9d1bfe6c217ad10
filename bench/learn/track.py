"""Surface tracking, as shaders/offline/track.glsl does it. Tensors are patch x visit x pixel."""
from typing import NamedTuple

import torch
from torch import Tensor

from learn.clips import Clips
from learn.common import bilinear_weights, confine, depth_one_frame_earlier, grid, length


class Quad(NamedTuple):
    address: Tensor
    fraction: Tensor
    inside: Tensor


class Track(NamedTuple):
    position: Tensor
    motion: Tensor
    depth: Tensor
    coverage: Tensor
    lost: Tensor
    surprise: Tensor
    gaps: Tensor


def offsets(quad: Quad) -> Tensor:
    return grid(2, quad.fraction) - quad.fraction[..., None, :]


def locate_quad(clips: Clips, frame: Tensor, position: Tensor) -> Quad:
    on_grid = confine(position - 0.5 - clips.jitter[frame], -2, clips.width + 1, clips.height + 1)
    texels = on_grid.floor().long()[..., None, :] + grid(2, position)
    inside = (texels == confine(texels, 0, clips.width - 1, clips.height - 1)).all(-1)
    return Quad(clips.address(frame[..., None], texels), on_grid - on_grid.floor(), inside.float())


def settle(clips: Clips, frame: Tensor, position: Tensor, motion: Tensor, depth: Tensor, lost: Tensor) -> Track:
    quad = locate_quad(clips, frame, position)
    depths = clips.depth[quad.address]
    gaps = (depths - depth[..., None]) / (depths + depth[..., None])
    on_surface = (bilinear_weights(quad.fraction) + 0.005) * quad.inside / (1 + (gaps / 0.035) ** 8)
    change = clips.motion[quad.address] - motion[..., None, :]
    weights = on_surface / (1 + 8 * (change * change).sum(-1))
    coverage = on_surface.sum(-1)
    found = coverage / (coverage + 2e-4)
    weights = weights * (found / (weights.sum(-1) + 1e-30))[..., None]
    correction, gap = (weights[..., None] * change).sum(-2), (weights * gaps).sum(-1)
    return Track(position, motion + correction, depth * (1 + gap) / (1 - gap), coverage, lost + 1 - found,
                 length(correction), gaps)


def start_track(clips: Clips, frame: Tensor, position: Tensor, motion: Tensor, depth: Tensor) -> Track:
    track = settle(clips, frame, position, motion, depth, torch.zeros_like(depth))
    following = torch.minimum(frame + 1, clips.shot[frame][..., 1])
    found = clips.motion[clips.address(following, (position - track.motion).long())]
    misleads = ((clips.shot[frame][..., 0] == frame) & (following > frame)
                & (length(found - track.motion) > 1 + 0.5 * length(track.motion)))
    motion = torch.where(misleads[..., None], clips.motion[clips.address(following, position.long())], track.motion)
    return Track(position, motion, track.depth, track.coverage, track.lost, track.surprise, track.gaps)


def start_on_farthest(clips: Clips, frame: Tensor, position: Tensor) -> Track:
    address = locate_quad(clips, frame, position).address
    depth, which = clips.depth[address].max(-1, keepdim=True)
    return start_track(clips, frame, position, clips.motion[address.gather(-1, which)[..., 0]], depth[..., 0])


def visit(clips: Clips, centre: Tensor, time: Tensor, start: Track, last: Track) -> Track:
    """One step outwards, back or forward as the sign of each patch's `time` says."""
    restart, back, frame = time.abs() <= 1, time < 0, centre + time
    position = torch.where(restart[..., None], start.position, last.position)
    motion = torch.where(restart[..., None], start.motion, last.motion)
    depth, lost = torch.where(restart, start.depth, last.depth), torch.where(restart, start.lost, last.lost)
    earlier = depth_one_frame_earlier(clips.camera[frame + back], position, depth)
    depth = torch.where(back, earlier, depth * (depth / earlier))
    probe = settle(clips, frame, position - motion, motion, depth, lost)
    return settle(clips, frame, torch.where(back[..., None], position + motion, position - probe.motion), motion, depth, lost)


def start_on_front(clips: Clips, centre: Tensor, times: Tensor, back: Track) -> Track:
    """As look_for_front in survey.glsl. Visits that pad a short window have time 0 and only repeat."""
    quad = locate_quad(clips, centre + times, back.position)
    parallax = clips.motion[quad.address] - back.motion[..., None, :]
    time = times[..., None]
    landing = (offsets(quad) + time[..., None] * parallax).abs().amax(-1)
    is_first = (torch.arange(times.shape[1], device=times.device) == 0)[:, None, None]
    crosses = is_first | ((time != 0) & (time.abs() <= 2) & (quad.inside > 0) & (landing < 0.7))
    depths = clips.depth[quad.address] * (back.depth[:, :1] / back.depth)[..., None]
    ranks = (depths * (1 + 0.1 * time.abs().sqrt())).masked_fill(~crosses, 1e30)

    def by_pixel(values: Tensor) -> Tensor:
        return values.transpose(1, 2).flatten(2)[:, None]

    which = by_pixel(ranks).argmin(-1, keepdim=True)
    shift = torch.cat([by_pixel(parallax[..., axis]).gather(-1, which) for axis in range(2)], -1)
    return start_track(clips, centre, back.position[:, :1], back.motion[:, :1] + shift,
                       by_pixel(depths).gather(-1, which)[..., 0])
