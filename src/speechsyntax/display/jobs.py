"""A run's jobs, how far each stage has come, and how long it still needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal

from speechsyntax.io.files import read_json
from speechsyntax.io.progress import Reported, last_reported, roughly
from speechsyntax.store.layout import DONE, LOG


@dataclass
class PlannedJob:
    number: int  # Snakemake's
    rule: str
    purpose: str
    folder: Path | None  # None if it makes no step: it copies a result, or is a user's own
    riders: Sequence[Path] = ()
    state: Literal["waiting", "started", "done"] = "waiting"  # on a cluster, started is submitted
    started: float = 0
    seconds: float = 0  # of work, once it is done

    @property
    def label(self) -> str:
        return self.folder.name.rpartition("-")[0] if self.folder else ""

    def finish(self) -> None:
        """By its own records, which leave out any wait in a queue."""
        records = [folder / DONE for folder in (*self.riders, self.folder) if folder]
        self.seconds = sum(read_json(own).get("seconds", 0) for own in records if own.exists())
        self.state = "done"


def by_rule(jobs: Sequence[PlannedJob]) -> dict[str, list[PlannedJob]]:
    """Only the jobs that make steps."""
    found: dict[str, list[PlannedJob]] = {}
    for job in jobs:
        if job.folder:
            found.setdefault(job.rule, []).append(job)
    return found


def status(jobs: Sequence[PlannedJob], now: float) -> str | None:
    """One line on one stage's jobs, if any is under way."""
    started = [(job, job.folder / LOG) for job in jobs if job.folder and job.state == "started"]
    if not started:
        return None
    # A job that has no log yet is in a queue.
    running = [(now - job.started, last_reported(log)) for job, log in started if log.exists()]
    finished = [job.seconds for job in jobs if job.state == "done"]
    parts = [f"{len(finished)} of {len(jobs)} done"] if len(jobs) > 1 else []
    if reports := [report for _, report in running if report]:
        furthest = min(reports, key=lambda report: report.seconds_left)
        parts.append(("one at " if parts else "") + furthest.reached)
    if queued := len(started) - len(running):
        parts.append(f"{queued} waiting to start")
    if left := seconds_left(finished, running, len(jobs) - len(finished) - len(running)):
        parts.append(f"about {roughly(left)} left")
    return f"{jobs[0].rule}: {', '.join(parts) or 'running'}"


def seconds_left(
    finished: Sequence[float], running: Sequence[tuple[float, Reported | None]], waiting: int
) -> float | None:
    """If the rest take as long as the others, and as many run at once as now."""
    known = [*finished, *(report.seconds_in_all for _, report in running if report)]
    if not (known and running):
        return None
    usual = fmean(known)
    lefts = [report.seconds_left if report else max(usual - spent, 0) for spent, report in running]
    return max(*lefts, (sum(lefts) + waiting * usual) / len(running), usual if waiting else 0)
