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
LINE = re.compile(r"\] ([\d,]+ of [\d,]+ .+), (\d+):(\d\d):(\d\d) left")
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
        left = (self.shown - self.started) / (done - self.first) * (self.total - done)
        count = f"{done:,} of {self.total:,} {self.what}"
        routine.info("%s, %s left%s", count, as_clock(left), detail and f": {detail}")


def with_progress(items: Collection[T], what: str) -> Iterator[T]:
    progress = Progress(len(items), what)
    for done, item in enumerate(items, 1):
        yield item
        if progress.is_due():
            progress.report(done)


class Reported(NamedTuple):
    reached: str  # such as "120 of 260 sentences"
    seconds_left: float


def last_reported(log: Path) -> Reported | None:
    try:
        lines = LINE.findall(log.read_text("utf-8", "replace"))
        age = time.time() - log.stat().st_mtime
    except OSError:  # the job is still in a queue
        return None
    if not lines:
        return None
    count, hours, minutes, seconds = lines[-1]
    return Reported(count, max(0, 3600 * int(hours) + 60 * int(minutes) + int(seconds) - age))


def as_clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}"


def roughly(seconds: float) -> str:
    if seconds < 55:
        return f"{max(1, round(seconds / 10)) * 10} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 10 * 3600 else f"{seconds / 3600:,.0f} h"
