"""One step, as the script that runs it sees it.

A job reads the recipe written when the run began, and never the config. So a config edited while
the job waits in a queue cannot change it.
"""

import errno
import fcntl
import gc
import logging
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from speechsyntax import machine
from speechsyntax.errors import UserError
from speechsyntax.files import read_json, write_json
from speechsyntax.pipeline.input_files import InputFiles
from speechsyntax.pipeline.layout import DONE, LOCK, recipe_path
from speechsyntax.pipeline.provenance import software
from speechsyntax.settings import Compute

log = logging.getLogger(__name__)


class Job:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.recipe = folder, read_json(recipe_path(folder))
        self.settings: dict[str, Any] = self.recipe["record"]["settings"]
        self.files: dict[str, list[str]] = self.recipe["files"]
        threads = min(threads, machine.usable_cores())
        self.compute = replace(Compute(**self.recipe["compute"]), threads=threads)

    def all_of(self, name: str) -> list[Path]:
        return [Path(folder) for folder in self.recipe["record"]["needs"].get(name, [])]

    def folder_of(self, name: str) -> Path:
        (folder,) = self.all_of(name)
        return folder

    def optional(self, name: str) -> Path | None:
        return next(iter(self.all_of(name)), None)

    @property
    def file(self) -> Path:
        """The user's file, or the first of them."""
        return Path(next(iter(self.files.values()))[0])


@contextmanager
def running(gpu: bool = False) -> Iterator[Job]:
    """The job that the command line names: its output, its log and its threads."""
    gc.freeze()  # or Python spends half a second, at exit, searching torch's modules for garbage
    done, log_file, threads = sys.argv[1:]
    folder = Path(done).parent
    folder.mkdir(parents=True, exist_ok=True)
    _log_to(Path(log_file), f"{folder.parent.name} {folder.name}")
    started = time.monotonic()
    try:
        job = Job(folder, int(threads))
        with ExitStack() as held:
            held.enter_context(_alone_in(folder))
            if gpu and job.compute.device != "cpu":
                held.enter_context(machine.own_gpu())
            elif not gpu:
                log.info("device cpu, precision float32 or more, threads %d", job.compute.threads)
            write_json(folder / "settings.json", job.recipe["record"])
            inputs = InputFiles(job.files) if job.files else None
            content = inputs and inputs.confirm(job.recipe["files_key"])
            yield job
            if inputs:
                inputs.confirm(job.recipe["files_key"])
            write_json(folder / DONE, {"input_sha256": content, **_costs(started), **software()})
    except UserError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(f"{folder}: the disk is full. Free some space and run again.", file=sys.stderr)
        sys.exit(1)
    except Exception:
        log.exception("unexpected error")
        sys.exit(1)


def _log_to(file: Path, name: str) -> None:
    logger = logging.getLogger("speechsyntax")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for handler in (logging.StreamHandler(), logging.FileHandler(file, encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        logger.addHandler(handler)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """A job can outlive the Snakemake that submitted it. The next one must wait for it."""
    with (folder / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log.info("an earlier job is still working in this folder; waiting for it")
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            log.info("this file system has no locks")
        yield


def _costs(started: float) -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "peak_memory_mb": peak // (2**20 if sys.platform == "darwin" else 2**10),
    }
