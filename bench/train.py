#!/usr/bin/env python3
"""Train a resolver's networks on captures from `taa synth`, and write them to shaders/weights."""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from learn import corpus, layers, patterns, sparks
from learn.clips import Clips
from learn.lessons import OfflineLesson, RealtimeLesson
from learn.offline import Offline
from learn.optimiser import Optimiser
from learn.realtime import Realtime


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("mode", choices=["realtime", "offline"])
    parser.add_argument("--output", type=Path, help="the GLSL file; by default the mode's in shaders/weights")
    parser.add_argument("--start", type=Path, help="weights to start from, in place of random ones")
    parser.add_argument("--taa", type=Path, default=Path("build/taa"))
    parser.add_argument("--cache", type=Path, default=Path("build/corpus"), help="keeps the captures")
    parser.add_argument("--captures", type=int, default=320)
    parser.add_argument("--patterns", type=int, default=132, help="pictures of test patterns to add to them")
    parser.add_argument("--size", type=int, nargs=2, default=[384, 216])
    parser.add_argument("--frames", type=int, default=32)
    parser.add_argument("--samples", type=int, default=128, help="of each pixel of truth")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--batch", type=int, default=48, help="streams or patches")
    parser.add_argument("--window", type=int, default=8, help="offline: frames on each side")
    parser.add_argument("--hidden", type=int, nargs="+", default=[24, 16], help="realtime: layer widths")
    return parser.parse_args()


def compiled(code: Any) -> Any:
    """Debian's PyTorch, which runs on the CPU only, is too old to have this."""
    return getattr(torch, "compile")(code, dynamic=False)


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """A step is thousands of short kernels, which Python cannot launch fast enough."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(2):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=side):
        step()
    return graph.replay


def main() -> None:
    options = parse_options()
    output = options.output or Path(f"shaders/weights/{options.mode}.glsl")
    began = time.monotonic()
    width, height = options.size
    recipes = corpus.recipes(
        options.taa, options.captures, (width, height), options.frames, options.samples, options.cache
    )
    if options.mode == "realtime":
        recipes = [recipe for recipe in recipes if recipe.scale == 1]
    # The captures render while PyTorch compiles.
    pool = multiprocessing.Pool()
    rendering = pool.map_async(corpus.render_once, recipes, chunksize=1)

    torch.manual_seed(0)
    torch.set_num_threads(2)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    clips = Clips(
        [1.0] * options.patterns + [recipe.scale for recipe in recipes], options.frames, width, height, device
    )
    prepare = compiled if device == "cuda" else lambda code: code
    lesson: RealtimeLesson | OfflineLesson
    if options.mode == "realtime":
        lesson = RealtimeLesson(clips, Realtime(tuple(options.hidden)).to(device), options.batch, prepare)
    else:
        lesson = OfflineLesson(clips, Offline().to(device), options.batch, prepare, options.window)
    if options.start:
        layers.load(lesson.model, options.start)
    optimiser = Optimiser(lesson.model)

    def learn_once() -> None:
        lesson.learn()
        optimiser.step()

    step = as_graph(learn_once) if device == "cuda" else learn_once
    print(f"{options.mode}: compiled at {time.monotonic() - began:.0f} s", flush=True)
    look = prepare(patterns.see)
    for index in range(options.patterns):
        clips.put(index, patterns.render(index, options.frames, (width, height), lesson.TILES, device, look))
    rendering.get()
    pool.close()
    for index, recipe in enumerate(recipes, options.patterns):
        clips.put(index, sparks.sometimes_add(dict(np.load(recipe.path)), index, device))
    print(f"{options.mode}: loaded at {time.monotonic() - began:.0f} s", flush=True)

    began, steps, reports = time.monotonic(), 0, 0
    while (progress := (time.monotonic() - began) / (60 * options.minutes)) < 1:
        optimiser.rate.fill_(options.rate * min((steps + 1) / 100, 1, (1.005 - progress) / 0.7))
        for _ in range(min(10 + steps // 20, 200)):
            step()
            steps += 1
        optimiser.refresh_bases()
        if progress * 8 > reports:
            reports += 1
            print(
                f"{output.name}: {progress:.0%}, {steps} steps, {lesson.grades.mean_psnr():.2f} dB",
                flush=True,
            )
            layers.save(lesson.model, options.mode, output)
    print(f"{output.name}: done, {steps} steps, {lesson.grades.mean_psnr():.2f} dB", flush=True)
    layers.save(lesson.model, options.mode, output)


if __name__ == "__main__":
    main()
