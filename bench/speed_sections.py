"""What speed.py measures. Each section adds rows to the table of goals, or prints a table of its own."""
import struct
import zlib
from functools import partial
from pathlib import Path
from typing import Callable

from speed_runs import EIGHT_K, HD, SMALL, STAGES, UHD, Bench, Failure, Run, Source, Word, measure
from speed_tables import Session, figure, print_heading, print_row

OFFLINE = ("--mode", "offline")
BUFFERS = ("color", "depth", "motion")


def gpu(session: Session) -> None:
    """The resolvers alone, from ingested images to the resolved picture."""
    bench = session.bench
    for size, fsr, limit in ((HD, 0.339, 0.17), (UHD, 1.182, 0.59)):  # FSR 3.1.4's compute passes alone
        if size in session.sizes:
            ms = bench.resolve(Source(size), bench.pick(64, 4), "|rgb24").gpu_ms("realtime", median=True)
            peer = f"FSR 3.1 on an H100: {fsr} ms"
            session.goal(f"Real-time resolve on the device, {size}", ms, "ms", peer, most=limit)
    ms = bench.resolve(Source(HD), bench.pick(60, 8), "|rgb24", *OFFLINE).gpu_ms("offline")
    session.goal(f"Offline resolve on the device, {HD}", ms, "ms", most=bench.pick(4, 10000), software=None)


def filtered_rows(png: Path) -> bytes:
    data, position, stream = png.read_bytes(), 8, b""
    while position < len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if kind == b"IDAT":
            stream += struct.unpack_from(f"{length}s", data, position + 8)[0]
        position += 12 + length
    return zlib.decompress(stream)


def codecs(session: Session) -> None:
    """A long shot from ZIP EXR to PNG, against reading, inflating, deflating and writing alone."""
    bench = session.bench
    frames = bench.pick(600, 32)
    run = bench.resolve(Source(HD), frames, "png")
    rows, capture = bench.work / "rows", bench.capture(Source(HD), frames)
    rows.write_bytes(filtered_rows(bench.work / "out" / "frame.0007.png"))
    files = [capture / f"{name}.{frame + 1:04}.exr" for frame in range(frames) for name in BUFFERS]
    floor = measure(frames, session.floor, rows, bench.fresh("out"), len(BUFFERS), *files)

    job, peer = f"ZIP EXR to PNG, {HD}, {frames} frames", f"Floor: {figure(floor.rate)} frames/s"
    session.goal(job, run.rate, "frames/s", peer, least=0.85 * floor.rate)
    stages = ", ".join(f"{stage} {figure(run.stage_ms(stage))}" for stage in (*STAGES, "other"))
    session.goal(
        f"{job}: all CPU time ({stages})", run.cpu_ms, "ms/frame", f"Floor: {figure(floor.cpu_ms)} ms"
    )
    if not bench.is_software:
        offline = bench.resolve(Source(HD), frames, "png", *OFFLINE)
        session.goal(f"{job}, offline", offline.rate, "frames/s", peer, least=0.7 * floor.rate)
        short = bench.resolve(Source(HD), 4, "png")
        session.goal("The same for 4 frames, start-up included", short.wall, "s")


def ffmpeg_run(bench: Bench, capture: Path, frames: int) -> Run:
    """ffmpeg opens neither Z nor RG files, so it gets the same data as Y and as RGB with B empty."""
    copies = bench.fresh("for-ffmpeg")
    for name, channels in (("depth", "Y=Z"), ("motion", "R,G,B=0")):
        source, target = capture / f"{name}.#.exr", copies / f"{name}.#.exr"
        measure(frames, "oiiotool", "--frames", f"1-{frames}", source, "--ch", channels, "-o", target)
    inputs: list[Word] = ["-apply_trc", "iec61966_2_1", "-i", capture / "color.%04d.exr"]
    inputs += ["-i", copies / "depth.%04d.exr", "-i", copies / "motion.%04d.exr"]
    fastest_png = "-map 0 -pix_fmt rgb24 -compression_level 1 -pred up".split()
    discard_others = "-map 1 -f null - -map 2 -f null -".split()
    return measure(frames, "ffmpeg", *inputs, *fastest_png, bench.fresh("out") / "%04d.png", *discard_others)


def oiiotool_run(bench: Bench, capture: Path, frames: int) -> Run:
    inputs = [word for name in reversed(BUFFERS) for word in ("-i:now=1", str(capture / f"{name}.#.exr"))]
    to_png = "--colorconvert linear sRGB -d uint8 -o".split()
    target = bench.fresh("out") / "#.png"
    return measure(frames, "oiiotool", "--frames", f"1-{frames}", *inputs, *to_png, target)


def peers(session: Session) -> None:
    """CPU time against programs that only read the same three files a frame and write a PNG."""
    bench, frames = session.bench, 32
    outside, total = "CPU time outside the driver, ZIP EXR to PNG", "All CPU time, ZIP EXR to PNG"
    has_ffmpeg = session.has(outside, "ffmpeg", "oiiotool")
    if not session.has(total, "oiiotool"):
        return
    run, capture = bench.resolve(Source(HD), frames, "png"), bench.capture(Source(HD), frames)
    if has_ffmpeg:
        ours, peer = run.stage_ms("decode", "encode", "finish"), ffmpeg_run(bench, capture, frames).cpu_ms
        session.goal(outside, ours, "ms/frame", f"ffmpeg: {figure(peer)} ms", most=peer / 4, software=None)
    peer = oiiotool_run(bench, capture, frames).cpu_ms
    session.goal(total, run.cpu_ms, "ms/frame", f"oiiotool: {figure(peer)} ms", most=peer / 2, software=True)


def pipe(session: Session) -> None:
    """Uncompressed input to a discarded pipe, and the wait for the first frame."""
    bench = session.bench
    frames = bench.pick(1500, 16)
    run = bench.resolve(Source(HD, "none"), frames, "|rgb24")
    session.goal(f"Uncompressed EXR to raw frames, {HD}, {frames} frames", run.rate, "frames/s", least=500)
    waits = sorted(
        bench.resolve(Source(HD), bench.pick(30, 8), "png").report["first_frame_seconds"] for _ in range(3)
    )
    session.goal(f"First frame written, {HD}, median of 3", waits[1], "s", most=0.4)


def memory(session: Session) -> None:
    """Peak resident memory must not grow with the shot."""
    bench = session.bench
    for frames in (bench.pick(300, 16), bench.pick(3000, 160)):
        name, run = f"Host memory, {HD} to PNG, {frames} frames", bench.resolve(Source(HD), frames, "|png")
        session.goal(name, run.peak_mb, "MB", most=bench.pick(2000, 600), software=None)


def scaling(session: Session) -> None:
    """Time and memory for each megapixel, which should not rise with the size."""
    bench = session.bench
    columns = ("Size", "Frames", "CPU ms", "Device ms", "Host MB", "Device MB")
    print_heading("ZIP EXR to PNG, for each megapixel of a frame", *columns)
    for size in (HD, UHD) if bench.is_software else (HD, UHD, EIGHT_K):
        width, height = map(int, size.split("x"))
        run = bench.resolve(Source(size), bench.pick(32, 4), "png")
        totals = (run.cpu_ms, run.gpu_ms(""), run.peak_mb, run.report["shots"][0]["device_bytes"] / 1e6)
        print_row(size, str(run.frames), *(figure(total * 1e6 / (width * height)) for total in totals))


def file_sizes(session: Session) -> None:
    """Default files against the same pixels saved by libpng and OpenEXR at their defaults."""
    bench = session.bench
    for kind, library in (("png", "libpng"), ("exr", "OpenEXR")):
        name = f"Size of a default {kind.upper()} file, {HD}"
        if session.has(name, "oiiotool"):
            files = (
                bench.pair(HD, bench.pick(32, 8), kind)[0] / f"frame.0008.{kind}",
                bench.work / f"peer.{kind}",
            )
            measure(1, "oiiotool", files[0], "-o", files[1])
            ours, peer = (path.stat().st_size / 1e6 for path in files)
            session.goal(name, ours, "MB", f"{library}: {figure(peer)} MB", most=1.4 * peer, software=None)


def efforts(session: Session) -> None:
    """What --effort trades."""
    bench = session.bench
    print_heading(f"Encoding a {HD} frame", "Format", "--effort", "CPU ms", "MB")
    for extension in ("png", "exr"):
        for effort in ("fast", "small", "smallest"):
            run = bench.resolve(Source(HD), bench.pick(8, 3), extension, "--effort", effort)
            size = sum(path.stat().st_size for path in (bench.work / "out").iterdir()) / run.frames
            print_row(extension.upper(), effort, figure(run.stage_ms("encode")), figure(size / 1e6))


def diff(session: Session) -> None:
    """The default comparison against idiff, and FLIP on the device."""
    bench = session.bench
    frames = bench.pick(32, 8)
    for extension, flip, limit in (("png", "LDR-FLIP", 1), ("exr", "HDR-FLIP", 15)):
        name = f"diff of {extension.upper()} files, {HD}, {frames} pairs"
        run = bench.diff(HD, frames, extension)
        if session.has(f"{name}, by idiff", "idiff"):
            reference, test = bench.pair(HD, frames, extension)
            peer = (
                sum(
                    measure(1, "idiff", path, test / path.name, statuses=(1, 2)).cpu_ms
                    for path in reference.iterdir()
                )
                / frames
            )
            session.goal(
                name, run.cpu_ms, "ms CPU a pair", f"idiff: {figure(peer)} ms", most=peer / 4, software=True
            )
        else:
            session.goal(name, run.cpu_ms, "ms CPU a pair")
        session.goal(
            f"{name}, identical", bench.diff(HD, frames, extension, identical=True).cpu_ms, "ms CPU a pair"
        )
        if not bench.is_software:
            run = bench.diff(HD, frames, extension, report=True)
            ms = run.gpu_ms("diff_flip", "diff_linear", "diff_histogram", "diff_tally")
            session.goal(f"{flip} on the device, {HD}", ms, "ms", most=limit)


def jobs_at(bench: Bench, size: str, frames: int) -> dict[str, Callable[[], Run]]:
    def resolve(output: str, *options: Word, storage: str = "zip") -> Callable[[], Run]:
        return partial(bench.resolve, Source(size, storage), frames, output, *options)

    def synth() -> Run:
        bench.rendered(Source(size))
        return bench.renders[Source(size)]

    return {
        "synth": synth,
        "resolve, ZIP to PNG": resolve("png"),
        "  --mode offline": resolve("png", *OFFLINE),
        "  --motion-blur 0.5": resolve("png", "--motion-blur", "0.5"),
        "  --sharpen 0.5": resolve("png", "--sharpen", "0.5"),
        "  to EXR": resolve("exr"),
        "  to a Y4M pipe": resolve("|y4m"),
        "  from uncompressed": resolve("png", storage="none"),
        "  from ZIPS": resolve("png", storage="zips"),
        "  from PIZ": resolve("png", storage="piz"),
        "  from multilayer ZIP": resolve("png", storage="multilayer"),
        "inspect (the whole call as one frame)": lambda: bench.call(
            1, "inspect", bench.capture(Source(size), frames)
        ),
        "diff, PNG": partial(bench.diff, size, frames, "png"),
        "diff, EXR": partial(bench.diff, size, frames, "exr"),
        "diff, PNG, every metric": partial(bench.diff, size, frames, "png", report=True),
        "diff, EXR, every metric": partial(bench.diff, size, frames, "exr", report=True),
    }


def jobs(session: Session) -> None:
    """Everything that a user calls, at each size, start-up included."""
    bench = session.bench
    for size in session.sizes:
        frames = bench.pick(*{SMALL: (256, 32), HD: (32, 8), UHD: (16, 3)}[size])
        columns = (
            "Job",
            "Frames",
            "Frames/s",
            "CPU",
            "Decode",
            "Encode",
            "Device",
            "Longest passes",
            "Host MB",
        )
        print_heading(f"Every job at {size}; times are ms a frame", *columns)
        for name, job in jobs_at(bench, size, frames).items():
            try:
                run = job()
            except Failure as failure:
                session.failures += 1
                print_row(name, f"failed: {failure}")
                continue
            has_stages = run.report and "cpu_seconds" in run.report
            passes = sorted(run.pass_ms().items(), key=lambda item: -item[1]) if run.report else []
            print_row(
                name,
                str(run.frames),
                figure(run.rate),
                figure(run.cpu_ms),
                *(figure(run.stage_ms(stage)) if has_stages else "" for stage in ("decode", "encode")),
                figure(run.gpu_ms("")) if passes else "",
                ", ".join(f"{shader} {figure(ms)}" for shader, ms in passes[:4]),
                figure(run.peak_mb),
            )


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (gpu, codecs, peers, pipe, memory, file_sizes, efforts, diff, scaling, jobs)
}
