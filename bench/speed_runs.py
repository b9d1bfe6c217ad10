"""Making captures and timing programs, for speed.py. Needs only the standard library."""
import json
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

Word = Union[str, int, Path]
SMALL, HD, UHD, EIGHT_K = "384x216", "1920x1080", "3840x2160", "7680x4320"
STAGES = ("decode", "record", "encode", "finish")


class Failure(Exception):
    """A program ended with a status that was not expected."""


@dataclass
class Run:
    frames: int
    wall: float
    cpu: float
    peak_mb: float
    report: Any = None

    @property
    def rate(self) -> float:
        return self.frames / self.wall

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu / self.frames

    def stage_ms(self, *stages: str) -> float:
        return 1000 * sum(self.report["cpu_seconds"][stage] for stage in stages) / self.frames

    def pass_ms(self, median: bool = False) -> dict[str, float]:
        """The device's time a frame, by pass. A median suits only passes whose dispatches are all alike."""
        passes = self.report.get("shots", [self.report])[0]["gpu_passes"]
        return {
            name: (row["median_ms"] * row["count"] if median else row["total_ms"]) / self.frames
            for name, row in passes.items()
        }

    def gpu_ms(self, *prefixes: str, median: bool = False) -> float:
        times = [ms for name, ms in self.pass_ms(median).items() if name.startswith(prefixes)]
        if not times:
            raise Failure(f"the report has no pass named {' or '.join(prefixes)}")
        return sum(times)


def measure(frames: int, *command: Word, statuses: tuple[int, ...] = (0,)) -> Run:
    """Runs a command with its output discarded. CPU time is user plus system, over all its threads."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").strip().splitlines() or ["no message"]
            raise Failure(f"{Path(str(command[0])).name} ended with status {process.returncode}: {lines[-1]}")
    return Run(frames, wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


@dataclass(frozen=True)
class Source:
    """A rendered capture: colour, depth and motion. `storage` is an EXR compression, or "multilayer" ZIP."""

    size: str
    storage: str = "zip"


class Bench:
    def __init__(self, taa: Path, device: str, scene: str, seed: int, work: Path) -> None:
        self.taa: list[Word] = [taa]
        self.device: list[Word] = ["--device", device] if device else []
        self.scene, self.seed, self.work = scene, seed, work
        self.renders: dict[Source, Run] = {}
        self.warmed: set[tuple[Word, ...]] = set()

        probe, report = work / "probe", work / "report.json"
        self.render(Source(SMALL), 8, probe)
        self.call(8, "resolve", probe, "-o", "-", "--format", "rgb24", "--report", report)
        self.about = json.loads(report.read_text())
        self.is_software = self.about["device"]["kind"] == "software"

    def pick(self, on_gpu: int, on_software: int) -> int:
        return on_software if self.is_software else on_gpu

    def call(self, frames: int, command: str, *words: Word, statuses: tuple[int, ...] = (0,)) -> Run:
        return measure(frames, *self.taa, command, *words, *self.device, "--quiet", statuses=statuses)

    def fresh(self, name: str) -> Path:
        """An empty folder, so that no timing includes replacing files."""
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def render(self, source: Source, frames: int, folder: Path) -> Run:
        storage = (
            ["--multilayer"] if source.storage == "multilayer" else ["--exr-compression", source.storage]
        )
        shot: list[Word] = [self.scene, "--seed", self.seed, "--size", source.size, "--frames", frames]
        three_buffers = "--truth-frames none --no-normal --no-reactive --no-overlay".split()
        return self.call(frames, "synth", *shot, *three_buffers, *storage, "-o", folder)

    def rendered(self, source: Source) -> Path:
        folder = self.work / f"{source.size}-{source.storage}"
        if source not in self.renders:
            counts = {SMALL: (64, 32), HD: (30, 8), UHD: (8, 3), EIGHT_K: (4, 3)}
            self.renders[source] = self.render(source, self.pick(*counts[source.size]), folder)
        return folder

    def capture(self, source: Source, frames: int) -> Path:
        """The rendered frames, repeated by hard links to that length, with a cut at each repeat."""
        original = self.rendered(source)
        folder = self.work / f"{original.name}-{frames}"
        if not folder.exists():
            folder.mkdir()
            log = json.loads((original / "camera.json").read_text())
            entries, log["frames"] = log["frames"], []
            buffers = {path.name.split(".")[0] for path in original.glob("*.exr")}
            for index in range(frames):
                entry = entries[index % len(entries)]
                is_repeat = index > 0 and entry is entries[0]
                log["frames"].append({**entry, "frame": index + 1, **({"cut": True} if is_repeat else {})})
                for name in buffers:
                    os.link(
                        original / f"{name}.{entry['frame']:04}.exr", folder / f"{name}.{index + 1:04}.exr"
                    )
            (folder / "camera.json").write_text(json.dumps(log))
        return folder

    def resolve(self, source: Source, frames: int, output: str, *options: Word, into: str = "out") -> Run:
        """`output` is "png" or "exr" for files in the folder `into`, or "|" and a format for a pipe."""

        def run(capture: Path, count: int) -> Run:
            target: list[Word] = (
                ["-", "--format", output[1:]]
                if output.startswith("|")
                else [self.fresh(into) / f"frame.####.{output}"]
            )
            return self.reported(count, "resolve", capture, "-o", *target, *options, "--report")

        if (output, *options) not in self.warmed:  # the driver compiles and caches the shaders
            self.warmed.add((output, *options))
            run(self.work / "probe", 8)
        return run(self.capture(source, frames), frames)

    def reported(self, frames: int, command: str, *words: Word, statuses: tuple[int, ...] = (0,)) -> Run:
        """The last word is the option that takes the report's path."""
        path = self.work / "report.json"
        run = self.call(frames, command, *words, path, statuses=statuses)
        run.report = json.loads(path.read_text())
        return run

    def pair(self, size: str, frames: int, extension: str) -> tuple[Path, Path]:
        """Two folders of resolved frames that differ a little everywhere."""
        names = [f"{side}-{size}-{frames}-{extension}" for side in ("reference", "test")]
        if not (self.work / names[1]).exists():
            self.resolve(Source(size), frames, extension, into=names[0])
            self.resolve(Source(size), frames, extension, "--preset", "textbook", into=names[1])
        return self.work / names[0], self.work / names[1]

    def diff(
        self, size: str, frames: int, extension: str, *, identical: bool = False, report: bool = False
    ) -> Run:
        def run(reference: Path, test: Path, count: int) -> Run:
            if identical:
                test = self.fresh("copy")
                shutil.copytree(reference, test, dirs_exist_ok=True)
            if report:
                return self.reported(
                    count, "diff", reference, test, "--json", statuses=(0 if identical else 1,)
                )
            return self.call(count, "diff", reference, test, statuses=(0 if identical else 1,))

        if ("diff", extension, report) not in self.warmed:
            self.warmed.add(("diff", extension, report))
            self.diff(SMALL, 3, extension, report=report)
        return run(*self.pair(size, frames, extension), frames)
