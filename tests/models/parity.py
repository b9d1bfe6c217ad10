#!/usr/bin/python3
"""The shaders against the PyTorch models that their weights were trained in. Prints TAP."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

sys.path.insert(0, "bench")
from learn import capture, exr, layers, offline, realtime  # noqa: E402
from learn.clips import Clips  # noqa: E402
from learn.score import displayed  # noqa: E402

TAA = os.environ.get("TAA", "build/taa")
FRAMES, WINDOW = 9, 3


def taa(*arguments):
    subprocess.run([TAA, *map(str, arguments), "--quiet"], check=True)


def clips_of(arrays, scale):
    frames, height, width = arrays["depth"].shape
    clips = Clips([scale], frames, width, height, "cpu")
    clips.put(0, {name: array for name, array in arrays.items() if name != "truth"})
    return clips


def model_realtime(clips):
    model = realtime.Realtime()
    layers.load(model, Path("shaders/weights/realtime.glsl"))
    state = torch.ones(1, clips.height, clips.width, 3), torch.ones(1, clips.height, clips.width, 4)
    for frame in torch.arange(clips.frames)[:, None]:
        streams = realtime.Streams(
            frame,
            torch.zeros(1, 2).long(),
            clips.shot[frame, 0] < frame,
            torch.ones(1, 3),
            torch.ones(1),
            torch.ones(1),
        )
        state = model(clips, streams, *state)
        yield state[0][0]


def model_offline(clips):
    model = offline.Offline()
    layers.load(model, Path("shaders/weights/offline.glsl"))
    width, height = clips.truth_size[0].tolist()
    for centre in torch.arange(clips.frames).reshape(-1, 1, 1, 1):
        one = torch.ones_like(centre)
        times = offline.both_windows(clips, centre, WINDOW * one, WINDOW)
        placed = offline.place_patches(clips, centre, torch.zeros(2).long(), width, height)
        patches = offline.Patches(centre, *times, *placed, torch.ones(1, 1, 1, 3), one, one)
        tracks = offline.Tracker(lambda code: code)(clips, patches)
        yield model(clips, patches, tracks)[-1].reshape(height, width, 3)


def agreement(folder, expected, flags):
    """The PSNR of the worst frame."""
    taa(
        "resolve",
        folder,
        "-o",
        folder / "out/####.exr",
        "--exr-type=float",
        "--no-check",
        "--engine=native",
        *flags,
    )
    files = sorted((folder / "out").iterdir())
    assert len(files) == FRAMES
    errors = [
        (displayed(torch.from_numpy(exr.read(file, "RGB"))) - displayed(frame)).square().mean()
        for file, frame in zip(files, expected)
    ]
    return float(-10 * torch.stack(errors).max().log10())


def main():
    failed = False
    scenes = subprocess.run(
        [TAA, "synth", "--list"], check=True, capture_output=True, text=True
    ).stdout.split()
    for scene, size, scale in zip(scenes[::2], ["67x41", "1x1", "41x23", "30x18"], [1, 1, 1, 2]):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            taa(
                "synth",
                scene,
                "-o",
                folder,
                f"--size={size}",
                f"--frames={FRAMES}",
                "--truth-samples=1",
                "--no-overlay",
            )
            arrays = capture.read(folder)
            cases = {
                "realtime": (model_realtime(clips_of(arrays, 1)), ["--no-normal-rejection"]),
                "offline": (
                    model_offline(clips_of(arrays, scale)),
                    ["--mode=offline", f"--window={WINDOW}", f"--scale={scale}"],
                ),
            }
            for mode, (expected, flags) in cases.items():
                psnr = agreement(folder, expected, flags)
                failed |= not psnr > 60
                print(f"{'ok' if psnr > 60 else 'not ok'} - {mode}, {scene} at {size}: {psnr:.1f} dB")
    return failed


if __name__ == "__main__":
    with torch.no_grad():
        sys.exit(main())
