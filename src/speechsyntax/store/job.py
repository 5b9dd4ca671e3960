"""Running a job: the lock, log and inputs of each of its steps, and its record of being done."""

import errno
import fcntl
import gc
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from speechsyntax.config.errors import MissingFromStoreError, UserError, some_of
from speechsyntax.config.schema import Compute
from speechsyntax.io import machine
from speechsyntax.io.files import read_json, write_json
from speechsyntax.io.progress import routine, with_progress
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.job_log import logging_to
from speechsyntax.store.layout import DONE, LOCK, RECORD, STORE, SUPERSEDED, products_in
from speechsyntax.store.provenance import software
from speechsyntax.store.recipes import needs_in, recipe_path
from speechsyntax.store.stage import STAGES, Job, Training
from speechsyntax.store.steps import FIXES, code_of
from speechsyntax.store.trainings import keeps_its_model

log = logging.getLogger(__name__)


def run_job(folder: Path, threads: int) -> None:
    """Make a step, and before it the riders that its recipe names."""
    threads = min(threads, machine.usable_cores())
    with logging_to(folder), _explaining_errors(folder):
        recipe = read_json(recipe_path(folder))
        takes_gpu = STAGES[folder.parent.name].gpu and recipe["compute"]["device"] != "cpu"
        # The GPU first: whoever holds a folder that we wait for must not be waiting for our GPU.
        with machine.own_gpu() if takes_gpu else nullcontext(), alone_in(folder):
            for rider in with_progress([*map(Path, recipe["riders"])], "other steps"):
                with logging_to(rider), _explaining_errors(rider), alone_in(rider):
                    if not (rider / DONE).exists():  # by an earlier attempt of this job
                        _make(rider, threads)
            _make(folder, threads)
    gc.freeze()  # or Python spends half a second, at exit, searching torch's modules for garbage


@contextmanager
def _explaining_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        log.error("%s", error)
        sys.exit(1)
    except KeyboardInterrupt:
        log.error("Stopped. Run again to go on.")
        sys.exit(1)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            print(f"{folder}: the disk is full. Free some space and run again.", file=sys.stderr)
        elif error.errno == errno.ENOENT and (damaged := _stored_folder_of(error.filename, folder)):
            log.error("%s", MissingFromStoreError(error.filename, damaged))
        else:
            log.exception("unexpected error")
        sys.exit(1)
    except Exception:
        log.exception("unexpected error")
        sys.exit(1)


def _make(folder: Path, threads: int) -> None:
    started, recipe = time.monotonic(), read_json(recipe_path(folder))
    record = recipe["record"]
    stage = STAGES[record["stage"]].from_record(record)
    job = Job(folder, replace(Compute(**recipe["compute"]), threads=threads), recipe["files"])
    if code_of(stage) != record["code"]:
        raise UserError("The code of this step was edited after the run began. Run again.")
    # Snakemake checks this too, but sees no rider.
    if unfinished := [need for need in needs_in(record) if not (need / DONE).exists()]:
        raise UserError(f"It needs {some_of(unfinished)}, which did not finish. Run again.")

    def confirmed_inputs() -> str | None:
        return InputFiles(job.files).confirm(recipe["files_key"]) if job.files else None

    write_json(folder / RECORD, record)
    for path in () if stage.resumes else products_in(folder):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    is_kept = isinstance(stage, Training) and keeps_its_model(folder)
    content = confirmed_inputs()
    if not stage.gpu:
        routine.info("device cpu, precision float32 or more, threads %d", threads)
    stage.make(job)
    confirmed_inputs()

    provenance = {"input_sha256": content, "fixes": FIXES, **_costs(started), **software()}
    if is_kept and (folder / SUPERSEDED).exists():  # so it was not today's code that trained it
        provenance = read_json(folder / SUPERSEDED) or provenance
    write_json(folder / DONE, provenance)
    (folder / SUPERSEDED).unlink(missing_ok=True)


def _stored_folder_of(file: object, own: Path) -> Path | None:
    """The other step's folder that a file belongs to."""
    path = Path(os.path.relpath(str(file)))
    return next((p for p in path.parents if p.parent.parent == STORE and p != own), None)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Wait for any other job in the folder, such as one that outlived its Snakemake."""
    with (folder / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log.info("another job is working in %s; waiting for it", folder)
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            routine.info("this file system has no locks")
        yield


def _costs(started: float) -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "peak_memory_mb": peak // (2**20 if sys.platform == "darwin" else 2**10),
    }
