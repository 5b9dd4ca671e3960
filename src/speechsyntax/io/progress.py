"""How far a job has come: written to its log, and read back by whoever watches the run."""

import logging
import re
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

# What a job says here goes to its log alone. A terminal would drown in a hundred jobs' worth.
routine = logging.getLogger("speechsyntax.routine")
PROGRESS_SECONDS = 10
# What `Progress.report` writes, after the name in brackets that a job's log puts first.
LINE = re.compile(r"\] ([\d,]+ of [\d,]+ .+) after ([\d:]+), ([\d:]+) left")
T = TypeVar("T")


class Progress:
    """`first` is how much was done before this attempt."""

    def __init__(self, total: int, what: str, first: int = 0) -> None:
        self.total, self.what, self.first = total, what, first
        self.started = self.shown = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.shown > PROGRESS_SECONDS

    def report(self, done: int, detail: str = "") -> None:
        self.shown = time.monotonic()
        spent = self.shown - self.started
        left = spent / (done - self.first) * (self.total - done)
        count = f"{done:,} of {self.total:,} {self.what}"
        times = f"after {as_clock(spent)}, {as_clock(left)} left"
        routine.info("%s %s%s", count, times, detail and f": {detail}")


def with_progress(items: Collection[T], what: str) -> Iterator[T]:
    progress = Progress(len(items), what)
    for done, item in enumerate(items, 1):
        yield item
        if progress.is_due():
            progress.report(done)


class Reported(NamedTuple):
    reached: str  # such as "120 of 260 sentences"
    seconds_left: float
    seconds_in_all: float


def last_reported(log: Path) -> Reported | None:
    try:
        lines = LINE.findall(log.read_text("utf-8", "replace"))
        age = time.time() - log.stat().st_mtime
    except OSError:  # Snakemake removes it before each attempt
        return None
    if not lines:
        return None
    reached, *clocks = lines[-1]
    spent, left = map(_seconds_in, clocks)
    return Reported(reached, max(0, left - age), spent + left)


def _seconds_in(clock: str) -> int:
    hours, minutes, seconds = map(int, clock.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def as_clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}"


def roughly(seconds: float) -> str:
    if seconds < 55:
        return f"{max(1, round(seconds / 10)) * 10} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 10 * 3600 else f"{seconds / 3600:,.0f} h"
