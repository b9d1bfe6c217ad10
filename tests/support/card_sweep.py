"""Inspects random test cards, which alias in step all over, and counts what the check makes of them.

The cards are clean native captures, unless --flip-jitter is given.
"""
import argparse
import collections
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from captures import halton, save, save_frames

SIZE = (96, 64)
# Of a position in periods, and a wire's width in periods.
PATTERNS = {
    "mesh": lambda p, wire: (p % 1 < wire).any(-1),
    "stripes": lambda p, wire: p[..., 0] % 1 < 0.5,
    "wires": lambda p, wire: p[..., 0] % 3 < wire,
    "checker": lambda p, wire: np.floor(2 * p).sum(-1) % 2,
    "sine": lambda p, wire: 0.5 + 0.5 * np.sin(2 * np.pi * p[..., 0]),
    "dots": lambda p, wire: np.linalg.norm(p % 1 - 0.5, axis=-1) < 1 / 3,
    "rings": lambda p, wire: np.linalg.norm(p, axis=-1) % 1 < 0.5,
    "zone-plate": lambda p, wire: 0.5 + 0.5 * np.cos((p ** 2).sum(-1) / 10),
}


def write_card(folder, pattern, random, options):
    period = np.exp(random.uniform(*np.log(options.periods)))
    wire = random.uniform(0.2, 0.45) * min(1, 1.5 / period)
    angle = random.choice([0, 0, 0.1, 1.5]) * random.random()
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    speed = random.choice([0, 0, 0.3, 2]) * random.uniform(-1, 1, 2)
    has_holes = random.random() < 0.3
    centres = np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1) - np.divide(SIZE, 2) + random.random(2)
    frames = []
    for number in range(1, options.frames + 1):
        jitter = np.array([halton((number - 1) % 8 + 1, base) - 0.5 for base in (2, 3)])
        value = 1.0 * PATTERNS[pattern]((centres + jitter + speed * number) @ rotation / period, wire)
        save(folder / f"color.{number:04}.exr", "RGB", np.dstack([0.1 + 0.8 * value] * 3), "half")
        save(folder / f"depth.{number:04}.exr", "Z", np.where(has_holes & (value > 0.5), 3, 9))
        save(folder / f"motion.{number:04}.exr", "RG", np.broadcast_to(speed, centres.shape), "half")
        frames.append({"frame": number, "jitter": list(-jitter if options.flip_jitter else jitter)})
    save_frames(folder, frames)


def outcome_of(folder):
    command = [os.environ["TAA"], "inspect", folder, "--quick", "--json", "-"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if not report["resolves"]:
        return "refused"
    return "changed" if report["flags"] else "warned" if report["problems"] else "kept"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("periods", type=float, nargs=2, metavar="PIXELS", help="the least and the greatest")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--frames", type=int, default=16)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flip-jitter", action="store_true", help="log the jitter with the wrong signs")
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    outcomes = collections.Counter()
    for index in range(options.count):
        with tempfile.TemporaryDirectory() as folder:
            write_card(Path(folder), list(PATTERNS)[index % len(PATTERNS)], random, options)
            outcomes[outcome_of(folder)] += 1
    print(", ".join(f"{outcomes[name]} {name}" for name in ("kept", "warned", "refused", "changed")))


main()
