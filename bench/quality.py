#!/usr/bin/python3
"""Score both resolvers against truth, and print the Markdown tables of docs/quality.md."""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from learn.corpus import scenes
from learn.score import Score, read_frames, score

Frames = dict[int, NDArray[np.float32]]

PEER = "fsr-3.1.4"
OFFLINE = "--mode offline"
STAGES = [
    "--preset textbook",
    "",
    "--dilation off",
    "--dilation 3x3",
    "--history-filter bilinear",
    "--history-filter lanczos",
    "--rectify off",
    "--no-depth-rejection",
    "--reactive-scale 0",
    "--weights fixed --blend 0.1",
    OFFLINE,
    *(f"{OFFLINE} --window {window}" for window in (1, 4)),
    f"{OFFLINE} --reactive-scale 0",
]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--taa", type=Path, default=Path("build/taa"))
    parser.add_argument(
        "--captures", type=Path, help="a folder of captures with truth, and peers.tsv with FSR's scores"
    )
    parser.add_argument(
        "--seed", type=int, default=70001, help="of the first scene; training starts at 100000"
    )
    parser.add_argument("--size", default="256x144")
    parser.add_argument("--cache", type=Path, default=Path("build/quality"), help="keeps the rendered scenes")
    return parser.parse_args()


def resolve(taa: Path, capture: Path, flags: str, wanted: Frames) -> Frames:
    """Offline mode is slow without a GPU, and needs no other frame resolved than those wanted."""
    starts = [frame for frame in sorted(wanted) if frame - 1 not in wanted]
    ends = [frame for frame in sorted(wanted) if frame + 1 not in wanted]
    with tempfile.TemporaryDirectory() as folder:
        for first, last in zip(starts, ends) if OFFLINE in flags else [(starts[0], ends[-1])]:
            subprocess.run(
                [
                    taa,
                    "resolve",
                    capture,
                    "-o",
                    f"{folder}/result.####.exr",
                    "--quiet",
                    f"--frames={first}-{last}",
                    *flags.split(),
                ],
                check=True,
            )
        return read_frames(Path(folder), "result")


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def against_peer(taa: Path, folder: Path) -> None:
    with open(folder / "peers.tsv") as file:
        peers = {
            entry["capture"]: Score(*(float(entry[name]) for name in Score._fields))
            for entry in csv.DictReader(file, delimiter="\t")
            if entry["peer"] == PEER
        }
    table("dB over FSR 3.1.4: warm, cold, temporal", "Capture", "FSR's own score", "Real-time", "Offline")
    rows = {}
    for name, peer in peers.items():
        truth = read_frames(folder / name, "truth")
        margins = [
            np.subtract(score(resolve(taa, folder / name, flags, truth), truth), peer)
            for flags in ("", OFFLINE)
        ]
        rows[name] = np.array([peer, *margins])
    rows["Mean"] = np.mean(list(rows.values()), 0)
    for name, (own, *others) in rows.items():
        row(
            name,
            ", ".join(f"{db:.2f}" for db in own),
            *(", ".join(f"{db:+.2f}" for db in margin) for margin in others),
        )


def render(taa: Path, scene: str, seed: int, size: str, cache: Path) -> Path:
    """Truth is twice the size, to score --scale too."""
    folder = cache / f"{scene}-{seed}-{size}"
    if not (folder / "camera.json").exists():
        subprocess.run(
            [
                taa,
                "synth",
                scene,
                "-o",
                folder,
                f"--seed={seed}",
                f"--size={size}",
                "--quiet",
                "--no-overlay",
                "--truth-frames=1-2,18-19,31-32",
                "--truth-scale=2",
                "--truth-samples=32",
            ],
            check=True,
        )
    return folder


def halved(frames: Frames) -> Frames:
    return {
        frame: (big[::2, ::2] + big[::2, 1::2] + big[1::2, ::2] + big[1::2, 1::2]) / 4
        for frame, big in frames.items()
    }


def doubled_by_lanczos(picture: NDArray[np.float32]) -> NDArray[np.float32]:
    """On compressed values, where highlights do not ring: the stronger rival."""
    compressed = picture.clip(min=0) / (1 + picture.clip(min=0))
    for axis in range(2):
        apart = (np.arange(2 * picture.shape[axis])[:, None] + 0.5) / 2 - 0.5 - np.arange(picture.shape[axis])
        weights = np.sinc(apart) * np.sinc(apart / 3) * (np.abs(apart) < 3)
        compressed = np.moveaxis(
            np.tensordot(weights / weights.sum(1, keepdims=True), compressed, (1, axis)), 0, axis
        )
    compressed = compressed.clip(0, 0.9999)
    return compressed / (1 - compressed)


def on_fresh_seeds(taa: Path, captures: list[Path]) -> None:
    large_truths = [read_frames(capture, "truth") for capture in captures]
    truths = [halved(frames) for frames in large_truths]

    def report(name: str, results: list[Frames], references: list[Frames]) -> None:
        row(name, *(f"{db:.2f}" for db in np.mean([score(*pair) for pair in zip(results, references)], 0)))

    def resolve_all(flags: str) -> list[Frames]:
        return [resolve(taa, capture, flags, truth) for capture, truth in zip(captures, truths)]

    table(f"Mean dB on {len(captures)} fresh seeds", "Settings", "Warm", "Cold", "Temporal")
    report("Input", [read_frames(capture, "color") for capture in captures], truths)
    results = {}
    for flags in STAGES:
        results[flags] = resolve_all(flags)
        report(f"`{flags}`" if flags else "Default", results[flags], truths)

    table("The same at twice the size", "Method", "Warm", "Cold", "Temporal")
    enlarged = [
        {frame: doubled_by_lanczos(picture) for frame, picture in frames.items()}
        for frames in results[OFFLINE]
    ]
    report(f"`{OFFLINE}`, then Lanczos", enlarged, large_truths)
    report(f"`{OFFLINE} --scale 2`", resolve_all(f"{OFFLINE} --scale 2"), large_truths)


def main() -> None:
    options = parse_options()
    if options.captures:
        against_peer(options.taa, options.captures)
    on_fresh_seeds(
        options.taa,
        [
            render(options.taa, scene, options.seed + index, options.size, options.cache)
            for index, scene in enumerate(scenes(options.taa))
        ],
    )


if __name__ == "__main__":
    main()
