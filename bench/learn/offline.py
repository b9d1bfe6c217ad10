"""The offline resolve, as shaders/offline does it, in a form that can be trained.

Tensors are patch x visit x pixel, then whatever else; those that hold for a whole window have one visit.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from learn import track
from learn.clips import Clips
from learn.common import (
    DARKEST,
    bilinear_weights,
    brightness,
    confine,
    display_level,
    grid,
    join,
    reactive_trust,
    sigmoid,
    squash,
    stops,
)
from learn.layers import Network
from learn.track import Surface, Track, taxicab

OTHERS = (0, 1, 2, 3, 5, 6, 7, 8)


class Patches(NamedTuple):
    centre: Tensor  # the frame to resolve
    times: Tensor  # of each visit; after the first, 0 pads a short window
    survey_times: Tensor
    pixel: Tensor  # in the output picture
    neighbours: Tensor  # for each pixel, the indices of the 3x3 around it
    tint: Tensor  # multiplies the colours
    mask_strength: Tensor  # multiplies the reactive mask
    level_error: Tensor  # multiplies the level that the networks are told of


class Present(NamedTuple):
    offset: Tensor
    around: Tensor
    level: Tensor
    display_level: Tensor
    reactive: Tensor


class Evidence(NamedTuple):
    colours: Tensor
    brightness_stops: Tensor
    bilinear: Tensor
    offsets: Tensor
    frame_features: Tensor
    sample_features: tuple[Tensor, ...]  # all but the residual, which comes sixth
    ceiling: Tensor  # of each sample's trust
    floor: Tensor
    frame_share: Tensor  # 1 / count for a real visit, else 0


def window_times(clips: Clips, centre: Tensor, window: Tensor, widest: int) -> Tensor:
    """As resolver_window, in the order of `visit`."""
    shot = clips.shot[centre]
    after = torch.minimum(shot[..., 1] - centre, 2 * window)
    before = torch.minimum(centre - shot[..., 0], torch.maximum(window, 2 * window - after))
    index = torch.arange(2 * widest + 1, device=centre.device)[:, None]
    return torch.where(index <= before, -index, index - before) * (
        index <= torch.minimum(before + after, 2 * window)
    )


def both_windows(clips: Clips, centre: Tensor, window: Tensor, widest: int) -> tuple[Tensor, Tensor]:
    """Return `times` and `survey_times`."""
    halved = torch.div(window + 1, 2, rounding_mode="floor")
    return window_times(clips, centre, window, widest), window_times(clips, centre, halved, (widest + 1) // 2)


def place_patches(
    clips: Clips, centre: Tensor, origin: Tensor, width: int, height: int
) -> tuple[Tensor, Tensor]:
    """Return `pixel` and `neighbours`."""
    index = torch.arange(width * height, device=centre.device)
    local = torch.stack([index % width, torch.div(index, width, rounding_mode="floor")], -1)
    near = confine(local[:, None] + grid(3, centre) - 1, 0, width - 1, height - 1)
    pixel = torch.minimum((origin + local).clamp(min=0), clips.truth_size[centre] - 1)
    return pixel, near[..., 1] * width + near[..., 0]


def position_of(clips: Clips, patches: Patches) -> Tensor:
    return (patches.pixel + 0.5) / clips.scale[patches.centre][..., None]


class Tracks(NamedTuple):
    farthest: Surface
    back: Track
    nearest: Surface
    front: Track


class Tracker:
    """Follows both tracks. `prepare` may compile each step."""

    def __init__(self, prepare: Callable[[Any], Any]) -> None:
        self.visit_centre, self.visit = prepare(track.visit_centre), prepare(track.visit)
        self.front_surface = prepare(track.front_surface)

    def follow(
        self, clips: Clips, patches: Patches, times: Tensor, surface: Surface
    ) -> tuple[Surface, Track]:
        origin = position_of(clips, patches)
        start, first = self.visit_centre(clips, patches.centre, origin, surface)
        visits = [Track(*(part.clone() for part in first))]
        for time in times.transpose(0, 1)[1:, :, None].contiguous():
            visits.append(self.visit(clips, patches.centre, time, origin, start, visits[-1]))
        return start, Track(*(torch.cat(parts, 1) for parts in zip(*visits)))

    def __call__(self, clips: Clips, patches: Patches) -> Tracks:
        farthest = track.farthest_surface(clips, patches.centre, position_of(clips, patches))
        start, back = self.follow(clips, patches, patches.survey_times, farthest)
        nearest = self.front_surface(clips, patches.centre, patches.survey_times, start, back)
        return Tracks(farthest, back, nearest, self.follow(clips, patches, patches.times, nearest)[1])


def read_present(clips: Clips, patches: Patches) -> Present:
    on_grid = position_of(clips, patches) - 0.5 - clips.jitter[patches.centre]
    nearest = (on_grid + 0.5).floor()
    texels = clips.colour[
        clips.address(patches.centre[..., None], nearest.long()[..., None, :] + grid(3, nearest) - 1)
    ].float()
    around = brightness(texels[..., :3] * patches.tint[..., None, :])
    level = around.mean(-1) + DARKEST
    return Present(
        on_grid - nearest,
        stops(around, level[..., None]),
        level,
        display_level(level * patches.level_error),
        texels[..., 4, 3] * patches.mask_strength,
    )


def collect_evidence(
    clips: Clips, patches: Patches, present: Present, times: Tensor, path: Track
) -> Evidence:
    level = present.level[..., None]
    frame, age = patches.centre + times, times.abs().float()
    quad = track.quad_of(clips, frame, path)
    texels = clips.colour[quad.address].float()
    gain = patches.tint * (clips.exposure[patches.centre] / clips.exposure[frame])[..., None]
    colours, reactive = (
        texels[..., :3] * gain[..., None, :],
        texels[..., 3] * patches.mask_strength[..., None],
    )
    shares = bilinear_weights(quad.fraction)
    bilinear = (colours * shares[..., None]).sum(-2)
    sample_stops = stops(brightness(colours), level)
    contrast = sample_stops.amax(-1) - sample_stops.amin(-1)

    change = stops(bilinear, level) - stops(bilinear[:, :1], level)
    earlier = times.transpose(1, 2)
    decay = 0.4 * 0.6 ** (age - earlier.abs()).clamp(min=0) * ((times * earlier > 0) & (earlier.abs() <= age))
    trend = decay @ change.mean(-1)
    frame_features = join(
        times.sign().float(),
        1 / (1 + age),
        (0.1 * age).clamp(max=1.6),
        (0.25 * path.lost).clamp(max=1),
        path.coverage,
        squash(path.surprise, 0.3),
        reactive.amax(-1).sqrt(),
        present.reactive,
        *change.unbind(-1),
        2 * trend,
        contrast,
        contrast[:, :1],
        squash(taxicab(path.motion), 1.0),
        present.display_level,
    )

    offsets = track.offsets(quad)
    scaled = offsets * clips.scale[patches.centre].sqrt()[..., None, None]
    drift = taxicab(quad.motions - path.motion[..., None, :]) * age[..., None]
    sample_features = (
        (scaled * scaled).sum(-1),
        scaled.abs().amax(-1),
        sample_stops - stops(brightness(bilinear[:, :1]), present.level)[..., None],
        (8 * path.gaps).clamp(-1, 1),
        (0.6 * drift).clamp(max=1),
        scaled[..., 0],
        scaled[..., 1],
    )

    is_own = (torch.arange(times.shape[1], device=times.device) == 0)[:, None].float()
    is_other = (times != 0).float()
    allowed = is_own[..., None] + (is_other * reactive_trust(present.reactive))[..., None] * reactive_trust(
        reactive
    )
    has_borrowed_vectors = (track.starts_shot(clips, frame) & (times != 0))[..., None]
    allowed = allowed * ~((path.gaps < -0.1) & ((drift > 3) | has_borrowed_vectors))
    return Evidence(
        colours,
        sample_stops,
        bilinear,
        offsets,
        frame_features,
        sample_features,
        quad.inside * allowed,
        1e-9 * is_own[..., None],
        (is_own + is_other) / (1 + is_other.sum(1, keepdim=True)),
    )


def around_each(patches: Patches, values: Tensor) -> Tensor:
    return values[:, :, patches.neighbours]


def trust(logit: Tensor, seen: Evidence) -> Tensor:
    return torch.exp2((logit - 2).clamp(-60, 2)) * seen.ceiling + seen.floor


def saturate(value: Tensor) -> Tensor:
    """A little gradient passes beyond the ends, so that a unit there can come back."""
    leak = 0.1 * torch.tanh(value)
    return value.clamp(0, 1) + (leak - leak.detach())


def over_window(values: Tensor) -> Tensor:
    return values.sum(1, keepdim=True)


class Offline(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.survey_frame = Network(16, 16, 8)
        self.survey_sample = Network(6, 8, 1, seeded=True, quiet=True)
        self.survey_notes = Network(12, 24, 8)
        self.context = Network(96, 32, 29)
        self.gather_frame = Network(20, 16, 12, seeded=True)
        self.gather_sample = Network(8, 12, 2, seeded=True, quiet=True)
        self.cells = Network(44, 32, 24, 19, quiet=True)
        self.polish = Network(72, 24, 16, 8, quiet=True)

    def survey(self, present: Present, seen: Evidence) -> tuple[Tensor, Tensor]:
        verdict = self.survey_frame(seen.frame_features)
        residual = seen.brightness_stops - seen.brightness_stops.mean(-1, keepdim=True)
        logit = self.survey_sample(join(*seen.sample_features[:5], residual), verdict[..., None, :])[..., 0]
        weights = trust(logit - 5 * seen.sample_features[0], seen)
        total = over_window(weights.sum(-1))
        estimate = over_window((weights[..., None] * seen.colours).sum(-2)) / total[..., None]
        variance = over_window((weights * seen.sample_features[2] ** 2).sum(-1)) / total
        moved = stops(brightness(estimate), present.level) - stops(
            brightness(seen.bilinear[:, :1]), present.level
        )
        return estimate, self.survey_notes(
            torch.cat(
                [
                    over_window(verdict.relu() * seen.frame_share[..., None]),
                    join(
                        0.25 * torch.log2(total + 0.01),
                        (variance + 1e-4).sqrt(),
                        moved,
                        weights[:, :1].sum(-1) / total,
                    ),
                ],
                -1,
            )
        )

    def gather(
        self,
        clips: Clips,
        patches: Patches,
        present: Present,
        seen: Evidence,
        back: Surface,
        front: Surface,
        survey: Tensor,
        notes: Tensor,
    ) -> tuple[Tensor, Tensor]:
        scale, level = clips.scale[patches.centre], present.level[..., None]
        surveys = stops(around_each(patches, brightness(survey)), level)
        own = surveys[..., 4]
        separation = taxicab(front.motion - back.motion)
        advice = self.context(
            torch.cat(
                [
                    around_each(patches, notes).flatten(-2),
                    join(
                        *(surveys[..., i] - own for i in OTHERS),
                        *(present.around[..., i] - own for i in (*OTHERS, 4)),
                        own,
                        2 * present.offset[..., 0],
                        2 * present.offset[..., 1],
                        squash(separation, 0.25),
                        squash((back.depth - front.depth) / (back.depth + front.depth), 0.03),
                        2 - 2 / scale,
                        present.display_level,
                    ),
                ],
                -1,
            )
        )

        verdict = self.gather_frame(
            torch.cat(
                [
                    seen.frame_features,
                    stops(seen.bilinear, level) - stops(survey, level),
                    (0.6 * separation * patches.times.abs()).clamp(max=1)[..., None],
                ],
                -1,
            ),
            advice[..., :16],
        )
        slope = (
            0.5
            * scale[..., None]
            * join(surveys[..., 5] - surveys[..., 3], surveys[..., 7] - surveys[..., 1])
        )
        residual = seen.brightness_stops - own[..., None] - (seen.offsets * slope[..., None, :]).sum(-1)
        logits = self.gather_sample(
            join(*seen.sample_features[:5], residual, *seen.sample_features[5:]), verdict[..., None, :]
        )
        weights = trust(logits[..., 0], seen)[..., None]
        colours = seen.colours + saturate(0.25 * logits[..., 1:]) * (survey[..., None, :] - seen.colours)

        sharpness = (6 * scale * (0.25 + 16 * sigmoid(advice[..., 28] - 2)))[..., None, None]
        centres = (grid(3, scale) - 1) / (3 * scale[..., None, None, None])
        across, down = (
            torch.exp2(-sharpness * (seen.offsets[..., axis, None] - centres[..., axis]) ** 2) + 1e-3
            for axis in range(2)
        )
        spread = across * down * weights
        filled = over_window(spread.sum(-2))
        cells = join(*(over_window((spread * colours[..., c, None]).sum(-2)) / filled for c in range(3)))

        pairs = join(stops(brightness(cells), level) - own[..., None], 0.25 * torch.log2(filled + 1e-4))
        choices = self.cells(
            torch.cat(
                [
                    pairs.flatten(-2),
                    join(stops(brightness(seen.bilinear[:, :1]), present.level) - own, present.display_level),
                    over_window(verdict.relu() * seen.frame_share[..., None]),
                    advice[..., 16:28],
                ],
                -1,
            )
        )
        shares = torch.exp2(choices[..., 8:].clamp(-20, 20))
        candidates = torch.cat([cells, survey[..., None, :], seen.bilinear[:, :1, :, None]], -2)
        return (shares[..., None] * candidates).sum(-2) / shares.sum(-1, keepdim=True), choices[..., :7]

    def finish(self, patches: Patches, estimate: Tensor, notes: Tensor) -> Tensor:
        colours = around_each(patches, estimate)
        levels = brightness(colours)
        level, own = levels.mean(-1, keepdim=True) + DARKEST, levels[..., 4:5]
        relative = stops(levels, level) - stops(own, level) * (torch.arange(9, device=own.device) != 4)
        pulls = self.polish(torch.cat([around_each(patches, notes), relative[..., None]], -1).flatten(-2))
        pulls = torch.cat([pulls[..., :4], torch.zeros_like(own), pulls[..., 4:]], -1)
        pulls = 0.25 * pulls * (own + 0.05 * level) / (own + levels + 0.1 * level)
        result = estimate + (pulls[..., None] * (colours - estimate[..., None, :])).sum(-2)
        return result.clamp(colours.amin(-2), colours.amax(-2))

    def forward(self, clips: Clips, patches: Patches, tracks: Tracks) -> tuple[Tensor, Tensor, Tensor]:
        """Return the result of each pass."""
        present = read_present(clips, patches)
        survey, notes = self.survey(
            present, collect_evidence(clips, patches, present, patches.survey_times, tracks.back)
        )
        seen = collect_evidence(clips, patches, present, patches.times, tracks.front)
        estimate, notes = self.gather(
            clips, patches, present, seen, tracks.farthest, tracks.nearest, survey, notes
        )
        return survey, estimate, self.finish(patches, estimate, notes)
