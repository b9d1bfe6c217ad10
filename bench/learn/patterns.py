"""Flat, layered test patterns with exact truth.

They hold what rendered scenes rarely do and the networks would otherwise meet unprepared: pure black, noise
sliding over noise, very bright lines, hard fast shadows, whole-pixel speeds, no jitter, and no camera log.
A pattern has few parameters, and a network learns a hundred of them by heart, so a picture can hold several.
"""

import math
import random
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from learn.common import SKY_DEPTH, join

LAYERS = 6  # the background, four of shapes, and a shadow
KINDS = ("any", "lone lines", "any", "still wires", "any", "lone lines")
TRUTH_SAMPLES, LATTICE_STEP = 89, 55  # a Fibonacci lattice


def draw_layer(choice: random.Random, index: int, pace: float) -> dict[str, float]:
    def spread(low: float, high: float) -> float:
        return low * (high / low) ** choice.random()

    def sometimes(probability: float, value: float) -> float:
        return value if choice.random() < probability else 0.0

    is_shadow, is_lines = index == LAYERS - 1, index > 0 and choice.random() < 0.45
    speed = spread(0.3, 10) if is_shadow else sometimes(0.75, pace * spread(0.3, 3))
    heading = choice.choice([0, choice.uniform(0, math.tau), choice.uniform(0, math.tau)])
    velocity = [speed * math.cos(heading), speed * math.sin(heading)]
    if choice.random() < 0.15:
        velocity = [round(2 * component) / 2 for component in velocity]
    level = spread(0.02, 1.5) if choice.random() < (0.5 if is_lines else 0.9) else spread(2, 1000)
    if index == 0:
        level = sometimes(0.8, spread(0.01, 1))
    saturation = sometimes(0.6, choice.random())
    return {
        "x": velocity[0],
        "y": velocity[1],
        "angle": sometimes(0.85, choice.uniform(0, math.tau)),
        "spin": sometimes(0.15, choice.gauss(0, 0.006) * min(pace, 2)),
        "zoom": sometimes(0.25, choice.gauss(0, 0.015) * min(pace, 2)),
        "depth": SKY_DEPTH if index == 0 and choice.random() < 0.3 else 40 / spread(1.8, 2.6) ** index,
        "cell": spread(8, 90) if is_lines else spread(24, 160),
        "line": spread(0.25, 2) if is_lines else 0.0,
        "presence": 0.0 if choice.random() < 0.35 else choice.uniform(0.3, 0.9),
        "grain": spread(0.6, 12),
        "contrast": sometimes(0.6, spread(0.15, 1)),
        "seed": choice.randrange(1000),
        "shade": spread(0.1, 0.8) ** choice.choice([1, 1, -1]),
        **{channel: level * (1 - saturation * choice.random()) for channel in "rgb"},
    }


def draw_layers(choice: random.Random, kind: str) -> list[dict[str, float]]:
    pace = 0 if kind == "still wires" else choice.choice([0, 0.1, 0.5, 0.5, 1, 1, 2, 5])
    layers = [draw_layer(choice, index, pace) for index in range(LAYERS)]
    if kind == "still wires":  # thinner than a pixel, so that most frames miss them; the shadow still moves
        for layer in layers[1:3]:
            layer.update(line=choice.uniform(0.15, 1), cell=choice.uniform(6, 24), presence=0.9)
    if kind == "lone lines":  # bright ones on a dark ground, where any gain or loss of light shows
        ground, lines = layers[:2]
        for layer in layers:
            layer.update(presence=0, spin=0, zoom=0)
        speed = choice.choice([0.25, 0.5, 0.5, 1, 1.5, 2, 2.5] + [0.08 * 50 ** choice.random()] * 14)
        gain = 2 * 500 ** choice.random() / max(lines[channel] for channel in "rgb")
        lines.update(
            {channel: gain * lines[channel] for channel in "rgb"},
            presence=1,
            contrast=0,
            x=choice.choice([-speed, speed]),
            y=choice.choice([0, 0, choice.gauss(0, speed)]),
            line=choice.choice([1, 1, 1, choice.uniform(0.6, 1.6)]),
            cell=choice.uniform(19, 40),
            angle=choice.choice([0, 0, choice.gauss(0, 0.3)]),
        )
        if choice.random() < 0.5:
            lines.update(x=lines["y"], y=lines["x"], angle=lines["angle"] + math.pi / 2)
        ground.update({channel: 0.3 * ground[channel] for channel in "rgb"})
        if choice.random() < 0.5:  # painted on the ground
            ground.update(x=lines["x"], y=lines["y"], depth=lines["depth"])
    return layers


def noise(cell: Tensor, seed: Tensor) -> Tensor:
    bits = (
        cell[..., 0].long() * 73856093 + cell[..., 1].long() * 19349663 + seed.long() * 83492791
    ) % 2147483647
    return ((bits * bits % 2147483647) * 48271 % 2147483647 % 4096) / 4095


def turn(point: Tensor, angle: Tensor) -> Tensor:
    x, y = point[..., 0], point[..., 1]
    return join(x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos())


def see(layers: list[dict[str, Tensor]], point: Tensor, time: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Colour, depth and motion at points measured from a tile's middle."""
    colour, depth, motion = point.new_zeros(*point.shape[:-1], 3), torch.zeros_like(point[..., 0]), 0 * point
    for index, layer in enumerate(layers):
        velocity, size = join(layer["x"], layer["y"]), torch.exp(layer["zoom"] * time)
        moved = point - velocity * time[..., None]
        local = turn(moved, layer["angle"] + layer["spin"] * time) / size[..., None]
        in_cells = local / layer["cell"][..., None]
        cell = in_cells.floor()
        within = in_cells - cell - 0.5
        radius = 0.1 + 0.35 * noise(cell, layer["seed"])
        in_shape = (
            torch.where(noise(cell, layer["seed"] + 1) < 0.5, within.abs().amax(-1), within.norm(dim=-1))
            < radius
        )
        on_line = within[..., 0].abs() * layer["cell"] < layer["line"] / 2
        covers = torch.where(
            layer["line"] > 0,
            on_line & (noise(cell[..., :1].expand_as(cell), layer["seed"]) < layer["presence"]),
            in_shape & (noise(cell, layer["seed"] + 2) < layer["presence"]),
        ) | (index == 0)
        if index == LAYERS - 1:
            return torch.where(covers[..., None], colour * layer["shade"][..., None], colour), depth, motion
        grain = (local / layer["grain"][..., None]).floor()
        texture = 1 - layer["contrast"] * noise(grain, layer["seed"] + 3)
        earlier = turn(moved, layer["spin"]) * torch.exp(-layer["zoom"])[..., None]
        earlier = earlier + velocity * (time[..., None] - 1)
        colour = torch.where(
            covers[..., None], texture[..., None] * join(layer["r"], layer["g"], layer["b"]), colour
        )
        depth = torch.where(
            covers, torch.where(layer["depth"] < SKY_DEPTH, layer["depth"] / size, layer["depth"]), depth
        )
        motion = torch.where(covers[..., None], earlier - point, motion)
    raise AssertionError("the last layer is the shadow")


def halton(index: int, base: int) -> float:
    return (index % base + halton(index // base, base)) / base if index else 0.0


def render(
    seed: int,
    frames: int,
    size: tuple[int, int],
    tiles: tuple[int, int],
    device: str,
    look: Callable[..., tuple[Tensor, Tensor, Tensor]] = see,
) -> dict[str, Any]:
    """The arrays that Clips.put takes. `look` may be `see`, compiled."""
    choice = random.Random(seed)
    kind = KINDS[seed % len(KINDS)]
    (columns, rows), width, height = tiles, size[0] // tiles[0], size[1] // tiles[1]
    layers = [
        {
            name: torch.tensor([float(tile[name]) for tile in layer], device=device).reshape(-1, 1, 1, 1)
            for name in layer[0]
        }
        for layer in zip(*(draw_layers(choice, kind) for _ in range(columns * rows)))
    ]
    phases, amount = choice.choice([8, 16, 16, 32]), choice.random() > 0.05
    jitter = amount * torch.tensor(
        [[halton(frame % phases + 1, base) - 0.5 for base in (2, 3)] for frame in range(frames)],
        device=device,
    )
    time = (torch.arange(frames, device=device) - frames / 2)[:, None, None]
    centres = join(
        torch.arange(width, device=device) + 0.5 - width / 2,
        torch.arange(height, device=device)[:, None] + 0.5 - height / 2,
    ).repeat(columns * rows, frames, 1, 1, 1)

    def side_by_side(values: Tensor) -> Tensor:
        by_tile = values.reshape(rows, columns, frames, height, width, -1)
        return by_tile.permute(2, 0, 3, 1, 4, 5).reshape(frames, size[1], size[0], -1)

    colour, depth, motion = look(layers, centres + jitter[:, None, None], time)
    truth = torch.zeros_like(colour)
    lattice = torch.arange(TRUTH_SAMPLES, device=device)
    for offset in (join(lattice, lattice * LATTICE_STEP % TRUTH_SAMPLES) + 0.5) / TRUTH_SAMPLES - 0.5:
        truth += look(layers, centres + offset, time)[0] / TRUTH_SAMPLES
    return {
        "colour": side_by_side(torch.cat([colour, 0 * colour[..., :1]], -1)),
        "depth": side_by_side(depth),
        "motion": side_by_side(motion),
        "truth": side_by_side(truth),
        "jitter": jitter,
        "exposure": torch.ones(frames),
        "is_pattern": torch.full((frames,), True),
        "has_lone_lines": torch.full((frames,), kind == "lone lines"),
        "camera": torch.tensor([[0.0, 0, 1, 0]] * frames),
        "shot": torch.tensor([[0, frames - 1]] * frames),
    }
