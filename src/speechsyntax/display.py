"""What the terminal shows of a run. It follows Snakemake's log events, and changes no job."""

import logging
import re
import sys
import textwrap
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from speechsyntax.config.errors import some_of
from speechsyntax.io.files import read_json
from speechsyntax.io.progress import Reported, as_clock, last_reported, roughly
from speechsyntax.store.layout import DONE, LOG, RESULTS, STORE

PURPOSES: dict[str, str] = {}  # by rule. No event holds a docstring, so the rules fill this
UNANNOUNCED = (STORE, RESULTS / "details", RESULTS / "provenance")
# Only the command line tells a touched job from one that ran.
TOUCH = re.compile(r" (--touc?h?|-[Ffkp]*t\w*|(-e|--executor)[ =]touch)( |$)")
FIRST_PAUSE, LONGEST_PAUSE = 15, 1800  # seconds between reports, which grow rarer
WIDTH, COLUMNS = 80, 3


@dataclass
class Job:
    rule: str
    outputs: Sequence[Path]
    inputs: Sequence[Path] = ()
    started: float = 0  # on a cluster, when it was submitted
    state: Literal["started", "done", "failed"] = "started"
    seconds: float = 0  # by its own record, which leaves out any wait in a queue

    @property
    def folder(self) -> Path | None:
        """Only a stored job has one."""
        stored = (file for file in self.outputs if file.name == DONE and STORE in file.parents)
        return next((file.parent for file in stored), None)

    @property
    def label(self) -> str:
        return self.folder.name.rpartition("-")[0] if self.folder else ""

    def log(self) -> Path | None:
        """Its log, once this attempt has written to it."""
        with suppress(OSError):
            if self.folder and (self.folder / LOG).stat().st_mtime >= self.started:
                return self.folder / LOG
        return None


class Display:
    def __init__(
        self, formatted: Callable[[logging.LogRecord], str], is_dry_run: bool, shows_all: bool
    ) -> None:
        self.formatted, self.is_dry_run, self.shows_all = formatted, is_dry_run, shows_all
        self.stream, self.is_touching, self.has_checkpoint = sys.stderr, False, False
        self.jobs: dict[int, Job] = {}
        self.planned: dict[str, int] = {}  # jobs by rule, and their "total"
        self.notes: list[str] = []  # such as "Nothing to be done": shown only if no job is planned
        self.exceptions: dict[int | None, str] = {}  # by thread, until it names the failed job
        self.began, self.ended = time.time(), threading.Event()

    def handle(self, record: logging.LogRecord) -> None:
        facts = vars(record)
        event = facts.get("event")
        if not self.is_touching:
            self._follow(event, facts)
        if exception := self.exceptions.pop(record.thread, None):
            self._say(exception)
        if self.shows_all or self.is_touching:
            self._say(self.formatted(record))
        elif facts.get("exception") == "RuleException" and self.jobs:
            self.exceptions[record.thread] = self.formatted(record)
        elif record.levelno >= logging.WARNING and event != "job_error":
            self._say(self.formatted(record))
            if event == "error":  # no note should follow it
                self.notes.clear()
        elif not (event or self.planned):
            self.notes.append(self.formatted(record))

    def close(self) -> None:
        if self.ended.is_set() or self.is_touching:
            return
        self.ended.set()
        for text in self.exceptions.values() if self.planned else self.notes:
            self._say(text)
        jobs, total = [*self.jobs.values()], self.planned.get("total")
        if self.is_dry_run and len(jobs) == total:
            self._say(plan(jobs))
            self._say("This was a dry run. Add -p to see each job, and why it would run.")
        elif self._done() == total:
            self._say(f"Done in {as_clock(time.time() - self.began)}. {outcome(jobs)}".rstrip())
        elif jobs and not self.is_dry_run:
            self._say("Finished work is kept, and the same command goes on from there.")

    def _follow(self, event: str | None, facts: dict[str, Any]) -> None:
        job = self.jobs.get(facts.get("jobid", facts.get("job_id", -1)))
        if event == "workflow_started":  # until now, stdout may have been for a graph or a table
            self.stream = sys.stdout if self.is_dry_run else sys.stderr
            self.is_touching = bool(TOUCH.search(facts["cmd"]))
        elif event == "run_info" and not self.planned:
            self.planned = dict(facts["stats"])
            if not self.is_dry_run:
                self._say(f"{_size(self.planned['total'])} Add -p to see each of them.")
                threading.Thread(target=self._keep_reporting, daemon=True).start()
        elif event == "progress" and self.has_checkpoint:  # otherwise --until can make it wrong
            self.planned["total"] = facts["total"]
        elif event == "job_info":
            outputs, inputs = ([*map(Path, facts[side])] for side in ("output", "input"))
            job = Job(facts["rule_name"], outputs, inputs, facts["created"])
            if outputs and not self.is_dry_run and not self._jobs_of(job.rule):
                self._say_timed(f"{job.rule}: {PURPOSES.get(job.rule) or 'started'}")
            self.jobs[facts["jobid"]] = job
            self.has_checkpoint |= facts["is_checkpoint"]
        elif event == "job_finished" and job:
            job.state = "done"
            if job.folder and (job.folder / DONE).exists():
                job.seconds = read_json(job.folder / DONE).get("seconds", 0)
        elif event == "job_error" and job and job.state == "started":  # it may come twice
            job.state, log = "failed", job.log()
            exception = self.exceptions.pop(facts["thread"], "")
            # A job that ends its log so has said why. One that was killed has not.
            if not (log and log.read_bytes().rstrip().endswith(b"failed.")):
                self._say(exception)
            logs = " and ".join([str(log), *facts["log"]] if log else facts["log"])
            failure = f"{job.rule} {job.label}".rstrip() + " did not finish."
            self._say_timed(f"{failure} See {logs}" if logs else failure)
            self._say((facts["rule_msg"] or "").strip())  # a cluster's reason

    def _keep_reporting(self) -> None:
        pause: float = FIRST_PAUSE
        while not self.ended.wait(pause):
            for rule in dict.fromkeys(job.rule for job in [*self.jobs.values()]):
                if line := status(self._jobs_of(rule), self.planned.get(rule, 0), time.time()):
                    self._say_timed(line)
            pause = min(max(FIRST_PAUSE, (time.time() - self.began) / 10), LONGEST_PAUSE)

    def _jobs_of(self, rule: str) -> list[Job]:
        return [job for job in [*self.jobs.values()] if job.rule == rule]

    def _done(self) -> int:
        return sum(job.state == "done" for job in [*self.jobs.values()])

    def _say_timed(self, line: str) -> None:
        total = str(self.planned["total"])
        clock = as_clock(time.time() - self.began)
        self._say(f"{clock}  {self._done():>{len(total)}}/{total}  {line}")

    def _say(self, text: str) -> None:
        if text not in ("", "None"):  # a record with no message is formatted as "None"
            with suppress(BrokenPipeError):
                print(f"{text}\n", end="", file=self.stream, flush=True)


def status(jobs: Sequence[Job], planned: int, now: float) -> str | None:
    """One line on one rule's jobs, if any is under way. `jobs` are those started so far."""
    started = [(job, job.log()) for job in jobs if job.state == "started"]
    if not started:
        return None
    total = max(planned, len(jobs))
    running = [(now - job.started, last_reported(log)) for job, log in started if log]
    finished = [job.seconds for job in jobs if job.state == "done"]
    parts = [f"{len(finished)} of {total} done"] if total > 1 else []
    if reports := [report for _, report in running if report]:
        furthest = min(reports, key=lambda report: report.seconds_left)
        parts.append(("one at " if parts else "") + furthest.reached)
    if queued := sum(1 for job, log in started if job.folder and not log):
        parts.append(f"{queued} waiting to start")
    if left := seconds_left(finished, running, total - len(finished) - len(running)):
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


def plan(jobs: Sequence[Job]) -> str:
    """A dry run on one screen. Rules that write to results/ are shown by their files."""
    makers = (job for job in jobs if job.outputs)
    counts = Counter(job.rule for job in makers if job.folder or not _in_results(job.outputs))
    cells = [f"{count:>4} {rule}".ljust(WIDTH // COLUMNS) for rule, count in counts.items()]
    rows = -(-len(cells) // COLUMNS)
    lines = [_size(len(jobs)), *("".join(cells[row::rows]).rstrip() for row in range(rows))]
    trained = sorted(job.label or job.rule for job in jobs if job.rule.startswith("train_"))
    lines.append(f"Trains: {some_of(trained, 3)}." if trained else "Trains nothing.")
    if names := _in_results(_announced(jobs)):
        lines.append(f"Gives, in results/: {some_of(names, 12)}.")
    return _wrapped(lines)


def outcome(jobs: Sequence[Job]) -> str:
    """Leads with the report, or else with the files of the jobs that no other built on."""
    taken = {file for job in jobs if job.outputs for file in job.inputs}  # `all` builds nothing
    made = [file for file in _announced(jobs) if file.exists()]
    last = {file for job in jobs if taken.isdisjoint(job.outputs) for file in job.outputs}
    report = RESULTS / "report.html"
    first = [report] if report in made else sorted(last.intersection(made))
    lines = [f"Open {some_of(first)}"] if first else []
    if names := _in_results([file for file in made if file not in first]):
        lines.append(f"New in results/: {some_of(names, 12)}.")
    return _wrapped(lines)


def _announced(jobs: Sequence[Job]) -> list[Path]:
    """The last first, since the figures follow the tables."""
    files = (file for job in reversed(jobs) for file in job.outputs)
    return [file for file in files if not any(map(file.is_relative_to, UNANNOUNCED))]


def _in_results(files: Sequence[Path]) -> list[Path]:
    return [file.relative_to(RESULTS) for file in files if RESULTS in file.parents]


def _size(jobs: int) -> str:
    return "1 job to run." if jobs == 1 else f"{jobs:,} jobs to run."


def _wrapped(lines: Sequence[str]) -> str:
    wrapper = textwrap.TextWrapper(
        WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, lines))
