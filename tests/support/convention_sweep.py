"""Rewrites a native capture in combinations of conventions, declares none, and resolves each.

Fails if any is silently wrong (more than 0.1 dB from the original), or if fewer than 90% resolve.
"""
import argparse
import itertools
import json
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from captures import load, load_frames, save, save_frames, stored_depth, stored_jitter, stored_motion

FIELDS = {
    "motion-unit": ("pixels", "uv", "ndc"),
    "motion-direction": ("to-previous", "from-previous"),
    "motion-y": ("down", "up"),
    "motion-jitter": ("excluded", "included"),
    "jitter-unit": ("pixels", "uv", "ndc"),
    "jitter-x": ("right", "left"),
    "jitter-y": ("down", "up"),
    "depth-kind": ("linear", "device", "reversed"),
}
# Signs are exact and the log holds doubles, so once all is found, these alone decide the output.
ROUNDING_FIELDS = ("motion-unit", "motion-jitter", "depth-kind")


def taa(*arguments):
    return subprocess.run([os.environ["TAA"], *map(str, arguments)], capture_output=True, text=True)


def displayed(path):
    colour = np.maximum(load(path)[..., :3], 0)
    colour /= 1 + colour
    return np.where(colour <= 0.0031308, 12.92 * colour, 1.055 * colour ** (1 / 2.4) - 0.055)


class Sweep:
    def __init__(self, source, scratch, keeps_matrices):
        self.source, self.scratch, self.keeps_matrices = source, scratch, keeps_matrices
        self.frames = load_frames(source)
        self.size = load(next(source.glob("depth.*.exr"))).shape[1::-1]
        self.scores = {}

    def stored_file(self, buffer, index, convention):
        """Each variant of a buffer is written once, and linked into every capture that has it."""
        name = f"{buffer}.{self.frames[index]['frame']:04}.exr"
        variant = "-".join(value for key, value in convention.items() if key.startswith(buffer))
        path = self.scratch / variant / name
        if path.exists():
            return path
        pixels = load(self.source / name)
        if buffer == "depth":
            z = np.reshape(self.frames[index]["projection"], (4, 4))[2]
            planes = sorted(abs(z[3] / (z[2] + end)) for end in (1, -1 if z[2] < -1 and z[3] < 0 else 0))
            save(path, "Z", stored_depth(pixels, convention["depth-kind"], *planes))
        else:
            step = np.subtract(self.frames[index]["jitter"], self.frames[max(index - 1, 0)]["jitter"])
            save(path, "RG", stored_motion(pixels, step, convention), "half")
        return path

    def rewrite(self, convention):
        folder = self.scratch / "capture"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        paths = [self.stored_file(buffer, index, convention)
                 for buffer in ("depth", "motion") for index in range(len(self.frames))]
        for buffer in ("color", "normal", "reactive"):
            paths += self.source.glob(f"{buffer}.*.exr")
        for path in paths:
            (folder / path.name).symlink_to(path)
        dropped = () if self.keeps_matrices else ("view", "projection")
        save_frames(folder, [{**{key: value for key, value in frame.items() if key not in dropped},
                              "jitter": stored_jitter(frame["jitter"], self.size, convention)}
                             for frame in self.frames])
        return folder

    def score(self, folder):
        result = taa("resolve", folder, "-o", self.scratch / "out/####.exr")
        assert result.returncode == 0, result.stderr
        truths = sorted(self.source.glob("truth.*.exr"))
        errors = [np.mean((displayed(self.scratch / "out" / path.name[6:]) - displayed(path)) ** 2)
                  for path in truths[len(truths) // 5:]]
        return -10 * np.log10(np.mean(errors))

    def attempt(self, convention):
        """The score, or None if the capture is refused."""
        folder = self.rewrite(convention)
        report = json.loads(taa("inspect", folder, "--quick", "--json", "-").stdout)
        if not report["resolves"]:
            assert taa("resolve", folder, "-o", self.scratch / "out/####.exr").returncode == 2
            print("refused:", *convention.values(), "-", report["problems"][0]["message"])
            return None
        found = {name: finding["value"] for name, finding in report["conventions"].items()
                 if name != "depth-near"}
        if found != convention:
            print("taken otherwise:", *convention.values(), "-", report["flags"])
            return self.score(folder)
        key = tuple(convention[field] for field in ROUNDING_FIELDS)
        if key not in self.scores:
            self.scores[key] = self.score(folder)
        return self.scores[key]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--count", type=int, help="how many combinations to draw; without it, all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-matrices", action="store_true", help="leave the camera out of the log")
    options = parser.parse_args()
    native, *others = (dict(zip(FIELDS, values)) for values in itertools.product(*FIELDS.values()))
    if options.count:
        others = random.Random(options.seed).sample(others, options.count)

    with tempfile.TemporaryDirectory() as scratch:
        sweep = Sweep(options.capture.resolve(), Path(scratch), not options.no_matrices)
        original = sweep.attempt(native)
        gaps = [abs(score - original) for score in map(sweep.attempt, others) if score is not None]
    wrong = sum(gap > 0.1 for gap in gaps)
    print(f"{options.capture.name}: of {len(others)}, {len(gaps) - wrong} right, "
          f"{len(others) - len(gaps)} refused, {wrong} wrong; "
          f"at most {max(gaps, default=0):.3f} dB from {original:.2f} dB")
    assert wrong == 0 and len(gaps) >= 0.9 * len(others)


main()
