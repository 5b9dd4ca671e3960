"""Standing between Snakemake's log records and the terminal."""

import logging
import re
import threading
import time
from collections.abc import Callable, Collection
from typing import Any, TextIO

from speechsyntax.display import summary
from speechsyntax.display.jobs import PlannedJob, by_rule, status
from speechsyntax.io.progress import as_clock

HIDDEN_EVENTS = {
    "workflow_started", "resources_info", "run_info", "job_started", "job_info", "job_finished",
    "progress", "job_error",
}  # fmt: skip
# Only what is known to be routine: any other message of Snakemake's may matter.
HIDDEN_MESSAGES = re.compile(
    r"Building DAG|Assuming unrestricted|Using shell|Conda environments: ignored|Select jobs"
    r"|Reasons:|This was a dry-run|Elapsed time|Complete log|\d+ jobs have \w+ provenance"
    r"|Job \d+ has been submitted|Cleaning up SLURM log"
    # A job that ends so has said why. One that was killed has not.
    r"|RuleException:\nCalledProcessError(?s:.*)exit status 1\."
)
FIRST_PAUSE, LONGEST_PAUSE = 15, 1800  # seconds between reports, which grow rarer


class Display:
    """The jobs and the targets are asked for late, once Snakemake has worked them out."""

    def __init__(
        self,
        jobs: Callable[[], list[PlannedJob]],
        targets: Callable[[], Collection[str]],
        is_dry_run: bool,
        shows_all: bool,
    ) -> None:
        self._planned, self._targets = jobs, targets
        self._is_dry_run, self._shows_all = is_dry_run, shows_all
        self._jobs: dict[int, PlannedJob] = {}
        self._has_failures = False
        self._stream: TextIO | None = None
        self._began, self._ended = time.monotonic(), threading.Event()

    def take_over(self, handler: "logging.StreamHandler[TextIO]") -> None:
        self._stream = handler.stream
        handler.addFilter(self._passes)

    def start(self) -> None:
        if self._stream:
            self._say(f"{summary.size([*self._jobs.values()])} Add -p to see each of them.")
            threading.Thread(target=self._keep_reporting, daemon=True).start()

    def finish(self) -> None:
        self._ended.set()
        made = summary.outcome([*self._jobs.values()], self._targets())
        self._say(f"Done in {as_clock(time.monotonic() - self._began)}. {made}".rstrip())

    def fail(self) -> None:
        self._ended.set()
        if self._has_failures:
            self._say("Finished work is kept, and the same command goes on from there.")

    def _passes(self, record: logging.LogRecord) -> bool:
        event = str(getattr(record, "event", ""))
        self._observe(event, vars(record))
        is_routine = event in HIDDEN_EVENTS or HIDDEN_MESSAGES.match(str(record.msg))
        return self._shows_all or not is_routine

    def _observe(self, event: str, facts: dict[str, Any]) -> None:
        job = self._jobs.get(facts.get("jobid", facts.get("job_id", -1)))
        if event == "run_info" and not self._jobs:
            self._jobs = {job.number: job for job in self._planned()}
        elif str(facts["msg"]).startswith("This was a dry-run"):
            self._say(summary.plan([*self._jobs.values()]))
            self._say("This was a dry run. Add -p to see each job, and why it would run.")
        elif event == "job_info" and job:
            self._note_start(job)
        elif event == "job_finished" and job:
            job.finish()
        elif event == "job_error" and job and job.state == "started":  # it is reported twice
            job.state = "waiting"
            self._note_failure(job, facts["rule_msg"], facts["log"])

    def _note_start(self, job: PlannedJob) -> None:
        stage = by_rule([*self._jobs.values()]).get(job.rule, [])
        if stage and not self._is_dry_run and not any(own.started for own in stage):
            self._say_timed(f"{job.rule}: {job.purpose or 'started'}")
        job.state, job.started = "started", time.monotonic()
        if self._shows_all and job.riders:
            self._say(f"The next job also makes: {', '.join(map(str, job.riders))}")

    def _note_failure(self, job: PlannedJob, cause: str | None, logs: list[str]) -> None:
        self._has_failures = True
        files = " and ".join(log.partition(" (")[0] for log in logs)
        self._say_timed(f"{job.rule} {job.label} did not finish." + f" See {files}" * bool(files))
        if cause:  # only a cluster gives one
            self._say(cause.strip())

    def _keep_reporting(self) -> None:
        pause: float = FIRST_PAUSE
        while not self._ended.wait(pause):
            now = time.monotonic()
            for jobs in by_rule([*self._jobs.values()]).values():
                if line := status(jobs, now):
                    self._say_timed(line)
            pause = min(max(FIRST_PAUSE, (now - self._began) / 10), LONGEST_PAUSE)

    def _say_timed(self, line: str) -> None:
        done = sum(job.state == "done" for job in self._jobs.values())
        count = f"{done}/{len(self._jobs)}".rjust(2 * len(str(len(self._jobs))) + 1)
        self._say(f"{as_clock(time.monotonic() - self._began)}  {count}  {line}")

    def _say(self, text: str) -> None:
        if self._stream:
            self._stream.write(f"{text}\n")
            self._stream.flush()
