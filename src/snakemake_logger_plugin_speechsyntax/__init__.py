"""The logger plugin behind `--logger speechsyntax`, which profiles/default turns on."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    jobs: Optional[Path] = field(  # noqa: UP045 (Snakemake cannot read `Path | None`)
        default=None, metadata={"help": "Write each job to this file, as a line of JSON."}
    )


class LogHandler(LogHandlerBase):
    settings: LogHandlerSettings
    writes_to_stream = writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        # Snakemake imports every plugin at each start, even beside a release with no display.
        from speechsyntax.display import Display

        asked = self.common_settings
        # --quiet leaves the terminal to Snakemake, whose filter must not hide the jobs from us.
        self.writes_to_stream, self.has_filter = not asked.quiet, bool(asked.quiet)
        wordy = [asked.printshellcmds, asked.verbose, asked.debug_dag, asked.show_failed_logs]
        self.display = Display(self.format, asked.dryrun, shows_all=any(wordy))
        self.jobs_file = self.settings.jobs and Path(self.settings.jobs).resolve()
        if self.jobs_file:
            self.jobs_file.write_text("")

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if self.jobs_file and getattr(record, "event", None) == "job_info":
                with self.jobs_file.open("a") as file:
                    print(json.dumps(_described(vars(record)), default=str), file=file)
            if self.writes_to_stream:
                self.display.handle(record)
        except Exception:  # it would end the thread that delivers all later messages
            self.handleError(record)

    def close(self) -> None:
        if hasattr(self, "display"):  # Python also closes a handler that could not be set up
            self.display.close()
        super().close()


def _described(job: dict[str, Any]) -> dict[str, Any]:
    resources = {name: value for name, value in job["resources"].items() if name[0] != "_"}
    facts = {name: job[name] for name in ("output", "threads")}
    return {"rule": job["rule_name"], **facts, "resources": resources}
