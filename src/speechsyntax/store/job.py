"""One step, as the script that runs it sees it.

A job reads the recipe written when the run began, and never the config. So a config edited while
the job waits in a queue cannot change it.
"""

import errno
import fcntl
import gc
import logging
import math
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from speechsyntax.io import machine
from speechsyntax.io.files import read_json, write_json
from speechsyntax.settings.errors import MissingFromStoreError, OtherTrainingError, UserError
from speechsyntax.settings.schema import Compute
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import DONE, LOCK, STORE, SUPERSEDED, recipe_path
from speechsyntax.store.provenance import software
from speechsyntax.store.steps import FIXES

log = logging.getLogger(__name__)
ROUNDING = 1e-3  # in log-mels: the allowance for features made again on another machine


class Job:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.recipe = folder, read_json(recipe_path(folder))
        self.settings: dict[str, Any] = self.recipe["record"]["settings"]
        self.files: dict[str, list[str]] = self.recipe["files"]
        threads = min(threads, machine.usable_cores())
        self.compute = replace(Compute(**self.recipe["compute"]), threads=threads)
        self.kept_its_model = False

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

    def train(
        self, training: Callable[[], None], drift: Callable[[], float] = lambda: math.inf
    ) -> None:
        """A stored model is kept, unless a forced job changed its data: then it is set aside.

        `drift` tells how far the data now lies from what the stored model was trained on.
        """
        self.kept_its_model = (self.folder / "model.pt").exists()
        is_forced = (self.folder / SUPERSEDED).exists()
        try:
            training()
        except OtherTrainingError:
            if self.kept_its_model and drift() <= (0 if is_forced else ROUNDING):
                log.info("its features were made again, and hold the same speech; it is kept")
                return
            if not is_forced:
                raise
            aside = self.folder / time.strftime("earlier-%Y-%m-%d-%H%M%S")
            stored = [p for p in _products(self.folder) if not p.name.startswith("earlier-")]
            aside.mkdir()
            for path in [*stored, self.folder / SUPERSEDED]:
                path.rename(aside / path.name)
            log.info("its data has changed, so it trains again; the old model is in %s", aside)
            self.kept_its_model = False
            training()


@contextmanager
def running(gpu: bool = False, resumes: bool = False) -> Iterator[Job]:
    """The job that the command line names. Unless it `resumes`, it starts in an empty folder."""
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
            for path in () if resumes else _products(folder):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            content = _confirmed_inputs(job)
            yield job
            _confirmed_inputs(job)
            _finish(job, {"input_sha256": content, "fixes": FIXES, **_costs(started), **software()})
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


def _products(folder: Path) -> list[Path]:
    own = ("log.txt", "settings.json", SUPERSEDED)
    return [path for path in folder.iterdir() if path.name not in own and path.name[0] != "."]


def _confirmed_inputs(job: Job) -> str | None:
    return InputFiles(job.files).confirm(job.recipe["files_key"]) if job.files else None


def _finish(job: Job, provenance: dict[str, Any]) -> None:
    before = job.folder / SUPERSEDED
    if job.kept_its_model and before.exists():  # so it was not today's code that trained it
        provenance = read_json(before) or provenance
    write_json(job.folder / DONE, provenance)
    before.unlink(missing_ok=True)


def _stored_folder_of(file: object, own: Path) -> Path | None:
    """The other step's folder that a file belongs to."""
    path = Path(os.path.relpath(str(file)))
    return next((p for p in path.parents if p.parent.parent == STORE and p != own), None)


def _log_to(file: Path, name: str) -> None:
    logger = logging.getLogger("speechsyntax")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for handler in (
        logging.StreamHandler(),
        logging.FileHandler(file, encoding="utf-8", errors="backslashreplace"),
    ):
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
