"""A run's jobs, how far each stage has come, and how long it still needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from speechsyntax.io.progress import Reported, last_reported, roughly
from speechsyntax.store.layout import LOG


@dataclass
class PlannedJob:
    number: int  # Snakemake's
    rule: str
    purpose: str
    folder: Path | None  # None if it only copies a result to results/
    riders: Sequence[Path] = ()
    started: float | None = field(default=None, init=False)  # on a cluster, when it was submitted
    seconds: float | None = field(default=None, init=False)  # once it has finished

    @property
    def label(self) -> str:
        return self.folder.name.rpartition("-")[0] if self.folder else ""


def by_rule(jobs: Sequence[PlannedJob]) -> dict[str, list[PlannedJob]]:
    """Without the jobs that only copy."""
    found: dict[str, list[PlannedJob]] = {}
    for job in jobs:
        if job.folder:
            found.setdefault(job.rule, []).append(job)
    return found


def status(jobs: Sequence[PlannedJob], now: float) -> str | None:
    """One line on one stage's jobs, if any is running."""
    running = [
        (now - job.started, last_reported(job.folder / LOG))
        for job in jobs
        if job.folder and job.started is not None and job.seconds is None
    ]
    if not running:
        return None
    finished = [job.seconds for job in jobs if job.seconds is not None]
    parts = [f"{len(finished)} of {len(jobs)} done"] if len(jobs) > 1 else []
    if reports := [report for _, report in running if report]:
        furthest = min(reports, key=lambda report: report.seconds_left)
        parts.append(("one at " if parts else "") + furthest.reached)
    left = seconds_left(finished, running, len(jobs) - len(finished) - len(running))
    if left:
        parts.append(f"about {roughly(left)} left")
    return f"{jobs[0].rule}: {', '.join(parts) or 'started'}"


def seconds_left(
    finished: Sequence[float], running: Sequence[tuple[float, Reported | None]], waiting: int
) -> float | None:
    """If the rest take as long as the others, and as many run at once as now."""
    known = [*finished, *(spent + report.seconds_left for spent, report in running if report)]
    if not known:
        return None
    usual = fmean(known)
    lefts = [report.seconds_left if report else max(usual - spent, 0) for spent, report in running]
    return max(*lefts, (sum(lefts) + waiting * usual) / len(running), usual if waiting else 0)
