#!/usr/bin/python3
"""Times taa on captures that it renders itself, beside its peers and the codecs' floor.

Prints the Markdown tables of docs/speed.md. Rows whose peer is not installed say so. On a software device
the shots are shorter. Needs only the standard library."""
import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from speed_runs import HD, SMALL, UHD, Bench, Failure
from speed_sections import SECTIONS
from speed_tables import Session, print_heading, print_row


def names_among(known: list[str], text: str) -> list[str]:
    names = text.split(",")
    if not set(names) <= set(known):
        raise argparse.ArgumentTypeError("choose among " + ",".join(known))
    return names


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n"
        + "\n".join(f"  {name:12}{section.__doc__}" for name, section in SECTIONS.items()),
    )
    parser.add_argument("--taa", type=Path, default="build/taa", help="the program (%(default)s)")
    parser.add_argument(
        "--floor", type=Path, default="build/bench/floor", help="the floor program (%(default)s)"
    )
    parser.add_argument(
        "--sections",
        type=partial(names_among, list(SECTIONS)),
        default=list(SECTIONS),
        help="some of those below, with commas (all)",
    )
    parser.add_argument(
        "--sizes",
        type=partial(names_among, [SMALL, HD, UHD]),
        default=[SMALL, HD, UHD],
        help=f"for gpu and jobs ({SMALL},{HD},{UHD})",
    )
    parser.add_argument("--device", default="", help="as for taa (the best)")
    parser.add_argument("--scene", default="plaza", help="what taa synth renders (%(default)s)")
    parser.add_argument("--seed", type=int, default=60001, help="and its seed (%(default)s)")
    parser.add_argument(
        "--work", type=Path, help="where to make the temporary folder, which takes up to 10 GB"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="taa-bench-", dir=options.work) as work:
        bench = Bench(options.taa.resolve(), options.device, options.scene, options.seed, Path(work))
        session = Session(bench, options.floor.resolve(), options.sizes)
        print(
            f"taa {bench.about['taa_version']} on {bench.about['device']['name']}, "
            f"{bench.about['threads']} threads, load {os.getloadavg()[0]:.1f}; "
            f"scene {options.scene}, seed {options.seed}"
        )
        for name in options.sections:
            try:
                SECTIONS[name](session)
            except (Failure, OSError) as failure:
                session.failures += 1
                session.goals.append((name, f"failed: {failure}", "", "", ""))
            print(f"{name}: done at {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)
    if session.goals:
        print_heading("Goals", "Measure", "taa", "Peer or floor", "Goal", "Verdict")
        for row in session.goals:
            print_row(*row)
    return 1 if session.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"speed.py: {error}")
