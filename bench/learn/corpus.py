"""The captures that the networks learn from: seeds of `taa synth`, cached as arrays."""

import fcntl
import random
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from learn import capture

FIRST_SEED = 100_000  # the quality benchmark stays below it
UPSCALED = (2.0, 3.0, 2.0, 1.5)


class Recipe(NamedTuple):
    taa: Path
    scene: str
    seed: int
    size: tuple[int, int]
    frames: int
    samples: int
    scale: float
    path: Path


def scenes(taa: Path) -> list[str]:
    return subprocess.run([taa, "synth", "--list"], check=True, capture_output=True, text=True).stdout.split()


def recipes(
    taa: Path, count: int, size: tuple[int, int], frames: int, samples: int, cache: Path
) -> list[Recipe]:
    """The last fifth have their truth at a larger size, for --scale."""
    names = scenes(taa)
    result = []
    for index in range(count):
        scale = 1.0 if index < count - count // 5 else UPSCALED[index % len(UPSCALED)]
        scene, seed = names[index % len(names)], FIRST_SEED + index
        name = f"{scene}-{seed}-{size[0]}x{size[1]}x{frames}-{samples}-{scale}.npz"
        result.append(Recipe(taa, scene, seed, size, frames, samples, scale, cache / name))
    return result


def render_once(recipe: Recipe) -> None:
    """Both modes may be training side by side."""
    recipe.path.parent.mkdir(parents=True, exist_ok=True)
    with open(recipe.path.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not recipe.path.exists():
            render(recipe)


def render(recipe: Recipe) -> None:
    choice = random.Random(recipe.seed)
    with tempfile.TemporaryDirectory(dir=recipe.path.parent) as folder:
        options = {
            "size": "{}x{}".format(*recipe.size),
            "frames": recipe.frames,
            "seed": recipe.seed,
            "jitter-phases": choice.choice([8, 8, 16, 16, 16, 32, 64]),
            "truth-scale": recipe.scale,
            "truth-samples": 8 * max(round(recipe.samples / recipe.scale**2 / 8), 1),
            "exr-compression": "none",
            "threads": 2,
        }
        flags = [f"--{name}={value}" for name, value in options.items()] + ["--no-normal", "--no-overlay"]
        subprocess.run([recipe.taa, "synth", recipe.scene, "-o", folder, "--quiet", *flags], check=True)
        arrays = capture.read(Path(folder))
        if choice.random() < 0.06:  # engines leave noise in shadows and reflections for TAA to average
            grain = np.random.default_rng(recipe.seed).uniform(-1, 1, (*arrays["depth"].shape, 1))
            arrays["colour"][..., :3] *= (1 + choice.uniform(0.05, 0.3) * grain).astype(np.float16)
        np.savez(Path(folder, "arrays.npz"), **arrays)
        Path(folder, "arrays.npz").rename(recipe.path)
