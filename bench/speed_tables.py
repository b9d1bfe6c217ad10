"""Printing Markdown tables, and collecting the table of goals, for speed.py."""
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from speed_runs import Bench


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


@dataclass
class Session:
    bench: Bench
    floor: Path
    sizes: list[str]
    goals: list[tuple[str, ...]] = field(default_factory=list)
    failures: int = 0

    def goal(
        self,
        name: str,
        value: float,
        unit: str,
        peer: str = "",
        *,
        most: Optional[float] = None,
        least: Optional[float] = None,
        software: Optional[bool] = False,
    ) -> None:
        """A row of the last table. `software` is the kind of device that the goal is set for; None is any."""
        limit = most if most is not None else least
        if limit is None or software not in (None, self.bench.is_software):
            self.goals.append((name, f"{figure(value)} {unit}", peer, "", ""))
        else:
            is_met = value <= limit if most is not None else value >= limit
            self.goals.append(
                (
                    name,
                    f"{figure(value)} {unit}",
                    peer,
                    f"{'at most' if most is not None else 'at least'} {figure(limit)}",
                    "met" if is_met else "MISSED",
                )
            )
        print("  ".join(self.goals[-1]), file=sys.stderr, flush=True)

    def skip(self, name: str, reason: str) -> None:
        self.goals.append((name, "skipped: " + reason, "", "", ""))

    def has(self, name: str, *programs: str) -> bool:
        missing = [program for program in programs if not shutil.which(program)]
        if missing:
            self.skip(name, " and ".join(missing) + " not installed")
        return not missing
