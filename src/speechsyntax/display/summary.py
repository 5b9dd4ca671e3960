"""A run in a few lines: what it would do, and what it has made."""

import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path

from speechsyntax.config.errors import some_of
from speechsyntax.display.jobs import PlannedJob, by_rule
from speechsyntax.store.publish import published_paths
from speechsyntax.store.stage import Result, Training, stages_of

WIDTH = 80
COLUMNS = 3


def plan(jobs: Sequence[PlannedJob]) -> str:
    stages = by_rule(jobs)
    cells = [
        f"{len(own):>4} {rule}".ljust(WIDTH // COLUMNS)
        for rule, own in stages.items()
        if rule not in stages_of(Result)
    ]
    rows = -(-len(cells) // COLUMNS)
    lines = [size(jobs), *("".join(cells[row::rows]).rstrip() for row in range(rows))]
    trained = sorted(job.label for job in jobs if job.rule in stages_of(Training))
    lines.append(f"Trains: {some_of(trained, 3)}." if trained else "Trains nothing.")
    if files := _published(jobs):
        lines.append(f"Gives, in results/: {some_of(_names(files), 12)}.")
    return "\n".join(map(_wrapped, lines))


def size(jobs: Sequence[PlannedJob]) -> str:
    steps = len(jobs) + sum(len(job.riders) for job in jobs)
    count = f"{len(jobs):,} job" + "s" * (len(jobs) != 1)
    return f"{count} to run" + (f", for {steps:,} steps." if steps > len(jobs) else ".")


def outcome(jobs: Sequence[PlannedJob], targets: Collection[str]) -> str:
    """Leads with the report, or else with what was asked for."""
    files = _published(jobs)
    first = [file for file in files if file == "results/report.html"] or sorted(
        target
        for target in targets
        if Path(target).exists()  # --until may stop short of one
    )
    lines = [f"Open {some_of(first)}"] if first else []
    if others := [file for file in files if file not in first]:
        lines.append(f"New in results/: {some_of(_names(others), 12)}.")
    return "\n".join(map(_wrapped, lines))


def _published(jobs: Sequence[PlannedJob]) -> list[str]:
    """The last first, since the figures follow the tables."""
    by_rule_name = {f"publish_{stage}": stage for stage in stages_of(Result)}
    stages = [by_rule_name[job.rule] for job in reversed(jobs) if job.rule in by_rule_name]
    return [str(path) for stage in stages for path in published_paths(stage)[:-1]]


def _names(files: Sequence[str]) -> list[str]:
    return [file.removeprefix("results/") for file in files]


def _wrapped(line: str) -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
