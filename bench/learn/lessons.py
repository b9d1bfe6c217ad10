"""What each network is shown, and how its result is judged. Nothing here waits for the device."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from learn.clips import Clips
from learn.common import brightness, join, length
from learn.offline import Offline, Patches, Tracker, Tracks, both_windows, place_patches
from learn.realtime import Realtime, Streams, crop_pixels, each, on_border
from learn.score import displayed

Prepare = Callable[[Any], Any]


class Grades:
    """The recent squared error of each subject. Dividing by it makes the loss follow the mean PSNR."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.totals = torch.tensor([1e-3, 1.0], device=device).repeat(count, 1)

    def errors(self) -> Tensor:
        return self.totals[:, 0] / self.totals[:, 1]

    def weight(self, subject: Tensor) -> Tensor:
        return 1 / (self.errors()[subject] + 4e-5)

    def record(self, subject: Tensor, error: Tensor, counts: Tensor) -> None:
        self.totals.index_add_(0, subject, join(error.detach() * counts, counts.float()))
        self.totals *= (200 / self.totals[:, 1:]).clamp(max=1)

    def mean_psnr(self) -> float:
        return float(-10 * torch.log10(self.errors()[self.totals[:, 1] > 1] + 1e-6).mean())


def whole_times(values: Tensor, divisor: int) -> Tensor:
    return torch.div(values, divisor, rounding_mode="floor")


def chance(count: int, probability: float, device: torch.device) -> Tensor:
    return torch.rand(count, device=device) < probability


def somewhere(count: int, overshoot: float, device: torch.device) -> Tensor:
    """Places from 0 to 1. Those that overshoot end at the picture's border, which is harder."""
    return ((1 + 2 * overshoot) * torch.rand(count, 2, device=device) - overshoot).clamp(0, 1)


def vary(count: int, device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """Tint, mask strength and level error: captures come at any exposure, and many have no mask."""
    tint = torch.exp2(
        0.8 * torch.randn(count, 1, device=device) + 0.25 * torch.randn(count, 3, device=device)
    )
    level_error = torch.exp2(6 * torch.randn(count, device=device) * chance(count, 0.1, device))
    return tint, chance(count, 0.7, device).float(), level_error


def lost_energy(result: Tensor, truth: Tensor) -> Tensor:
    """Compares linear light over small areas: a tone-mapped error alone would dim highlights."""
    ours, true = (
        functional.avg_pool2d(functional.avg_pool2d(brightness(picture)[:, None], 8, 1), 8, 4)
        for picture in (result, truth)
    )
    # Against the brightest area near by, so that light which is only a little misplaced costs nothing.
    error = (ours - true) / (functional.max_pool2d(true, 3, 1, 1) + 0.1)
    return torch.log1p(20 * error * error).mean((1, 2, 3))


def mean_square(error: Tensor) -> Tensor:
    return error.square().flatten(1).mean(1)


class RealtimeLesson:
    """Streams run through crops of captures. A step learns from their next few frames."""

    TILES = 3, 2  # patterns across and down a picture; a crop has the size of one
    UNROLLED, WARM = 8, 8
    FLICKER, BORDER_FLICKER, STILL_BORDER_FLICKER = 0.9, 0.5, 5.0
    ENERGY, LONE_LINE_ENERGY = 0.025, 0.15

    def __init__(self, clips: Clips, model: Realtime, batch: int, prepare: Prepare) -> None:
        self.clips, self.model, self.advance = clips, model, prepare(self.advance_streams)
        self.usable = int((clips.scale == 1).sum()) // clips.frames
        (columns, rows), device = self.TILES, clips.depth.device
        self.grades = Grades(self.usable * columns * rows, device)
        shape = batch, clips.height // rows, clips.width // columns
        self.state = [torch.ones(*shape, channels, device=device) for channels in (3, 4, 3)]
        self.age = torch.zeros(batch, device=device)
        self.streams = self.fresh_streams()

    def fresh_streams(self) -> Streams:
        clips, (count, height, width, _), device = self.clips, self.state[0].shape, self.age.device
        frame = (
            torch.randint(self.usable, (count,), device=device) * clips.frames
            + (torch.rand(count, device=device) ** 3 * clips.frames / 2).long()
        )
        x, y = torch.rand(2, count, device=device)
        anywhere = join(x * (clips.width - width), y * (clips.height - height)).long()
        on_tile = join((x * self.TILES[0]).long() * width, (y * self.TILES[1]).long() * height)
        origin = torch.where(clips.is_pattern[frame][:, None], on_tile, anywhere)
        return Streams(frame, origin, chance(count, 0, device), *vary(count, device))

    def subject(self, streams: Streams) -> Tensor:
        """A capture is graded as a whole, and each pattern by itself."""
        (columns, rows), (_, height, width, _) = self.TILES, self.state[0].shape
        tile = whole_times(streams.origin[:, 1], height) * columns + whole_times(streams.origin[:, 0], width)
        capture = whole_times(streams.frame, self.clips.frames)
        return capture * columns * rows + tile * self.clips.is_pattern[streams.frame]

    def next_frame(self) -> None:
        frame = self.streams.frame + 1
        ended = frame % self.clips.frames == 0
        continues = self.clips.shot[self.streams.frame, 1] >= frame
        for kept, going_on, fresh in zip(
            self.streams, self.streams._replace(frame=frame, continues=continues), self.fresh_streams()
        ):
            kept.copy_(torch.where(ended if kept.dim() == 1 else ended[:, None], fresh, going_on))
        self.age.copy_((self.age + 1) * self.streams.continues)

    def advance_streams(
        self, streams: Streams, history: Tensor, memory: Tensor, last_error: Tensor
    ) -> tuple[Tensor, ...]:
        history, memory = self.model(self.clips, streams, history, memory)
        pixel = crop_pixels(history) + each(streams.origin)
        truth = self.clips.truth_at(each(streams.frame), pixel) * each(streams.tint)
        error = displayed(history) - displayed(truth)
        # A border pixel has fewer samples around it, and must make up for that with a longer history.
        is_still = length(self.clips.motion[self.clips.address(each(streams.frame), pixel)]) < 0.05
        at_border = torch.where(is_still, self.STILL_BORDER_FLICKER, self.BORDER_FLICKER)
        strictness = self.FLICKER + at_border * on_border(history)
        flicker = mean_square((error - last_error) * strictness.sqrt()[..., None]) * streams.continues
        energy = torch.where(self.clips.has_lone_lines[streams.frame], self.LONE_LINE_ENERGY, self.ENERGY)
        extra = flicker + energy * lost_energy(history, truth)
        return history, memory, error, mean_square(error), extra

    def learn(self) -> None:
        state = [part.clone().requires_grad_() for part in self.state]
        losses = []
        for _ in range(self.UNROLLED):
            self.next_frame()
            streams = Streams(*(part.clone() for part in self.streams))
            *state, error, extra = self.advance(streams, *state)
            # A shot's first frames have far larger errors, and would drown the rest.
            maturity = ((self.age + 1) / self.WARM).clamp(max=1)
            subject = self.subject(streams)
            losses.append((self.grades.weight(subject) * maturity * (error + extra)).mean())
            self.grades.record(subject, error, self.age >= self.WARM)
        torch.stack(losses).mean().backward()
        for kept, part in zip(self.state, state):
            kept.copy_(part.detach())


class OfflineLesson:
    """Pairs of patches at one place in consecutive frames, so that flicker counts too."""

    TILES = 1, 1  # a track may lead anywhere in the picture
    SIDE, MARGIN = 28, 2
    FLICKER, ENERGY, EARLIER_PASSES = 0.3, 0.001, 0.03

    def __init__(self, clips: Clips, model: Offline, batch: int, prepare: Prepare, window: int) -> None:
        self.clips, self.model, self.pairs, self.window = clips, model, batch // 2, window
        self.tracker, self.judge = Tracker(prepare), prepare(self.judge_patches)
        self.grades = Grades(clips.count, clips.depth.device)

    def draw(self) -> tuple[Patches, Tensor]:
        """Also returns which patches have the full window."""
        clips, count, device = self.clips, self.pairs, self.clips.depth.device

        def both(values: Tensor) -> Tensor:
            return torch.cat([values, values])[:, None, None]

        first = torch.randint(clips.count, (count,), device=device) * clips.frames + torch.randint(
            clips.frames - 1, (count,), device=device
        )
        centre = torch.cat([first, first + 1])[:, None, None]
        room = clips.truth_size[first] - self.SIDE + 2 * self.MARGIN
        origin = (somewhere(count, 0.08, device) * room).long() - self.MARGIN
        is_full = chance(count, 0.85, device)
        window = torch.where(is_full, self.window, torch.randint(1, self.window + 1, (count,), device=device))
        times = both_windows(clips, centre, both(window), self.window)
        placed = place_patches(clips, centre, both(origin), self.SIDE, self.SIDE)
        return Patches(centre, *times, *placed, *map(both, vary(count, device))), both(is_full).flatten()

    def judge_patches(self, patches: Patches, tracks: Tracks) -> tuple[Tensor, Tensor]:
        def inner(pixels: Tensor) -> Tensor:
            return pixels.reshape(-1, self.SIDE, self.SIDE, 3)[
                :, self.MARGIN : -self.MARGIN, self.MARGIN : -self.MARGIN
            ]

        results = [inner(result) for result in self.model(self.clips, patches, tracks)]
        truth = inner(self.clips.truth_at(patches.centre, patches.pixel) * patches.tint)
        survey, estimate, final = (displayed(result) - displayed(truth) for result in results)
        extra = (
            self.FLICKER * mean_square(final - final.roll(self.pairs, 0))
            + self.ENERGY * lost_energy(results[-1], truth)
            + self.EARLIER_PASSES * (mean_square(survey) + mean_square(estimate))
        )
        return mean_square(final), extra

    def learn(self) -> None:
        patches, is_full = self.draw()
        error, extra = self.judge(patches, self.tracker(self.clips, patches))
        capture = whole_times(patches.centre.flatten(), self.clips.frames)
        (self.grades.weight(capture) * (0.4 + 0.6 * is_full) * (error + extra)).mean().backward()
        self.grades.record(capture, error, is_full)
