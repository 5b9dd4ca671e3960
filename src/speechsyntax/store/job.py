"""`@job` runs a stored rule's script, and keeps its log, its lock and its provenance.

    python SCRIPT RECIPE OUTPUT --NEED INPUT… --NEED INPUT…

`main` gets each of the recipe's settings, and the folder of each input, by name. It may also ask
for `out`, the folder to write in; `files`, the user's own; `compute` or just `threads`; and
`afresh`, which says that it is made again in every run.
"""

import errno
import fcntl
import gc
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from speechsyntax.config.errors import MissingFromStoreError, UserError
from speechsyntax.config.schema import Compute
from speechsyntax.io import machine
from speechsyntax.io.files import read_json
from speechsyntax.io.progress import routine
from speechsyntax.store.code import EDITED_CODE, edits_to
from speechsyntax.store.finished import making
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import LOCK, LOG, STORE, products_in
from speechsyntax.store.provenance import software
from speechsyntax.store.records import typed

log = logging.getLogger(__name__)
Main = TypeVar("Main", bound=Callable[..., Any])
Arguments = dict[str, Any]


def job(main: Main) -> Main:
    """The folder is emptied first."""
    if main.__module__ == "__main__":
        run_job(lambda given, offered: call(main, given, offered), resumes=False)
    return main


def resuming_job(main: Main) -> Main:
    """It finds the folder as its last attempt left it."""
    if main.__module__ == "__main__":
        run_job(lambda given, offered: call(main, given, offered), resumes=True)
    return main


def call(main: Callable[..., Any], given: Arguments, offered: Arguments) -> Any:
    return main(**arguments_for(main, given, offered))


def arguments_for(main: Callable[..., Any], given: Arguments, offered: Arguments) -> Arguments:
    """All that is `given`, as the types that `main` declares, and what it takes of the rest."""
    kinds = get_type_hints(main)
    if unknown := given.keys() - kinds.keys():
        raise UserError(f"The script's main has no argument named {', '.join(sorted(unknown))}.")
    arguments = {name: value for name, value in offered.items() if name in kinds}
    for name, value in given.items():
        if kinds[name] in (Path, Path | None):
            (value,) = value or [None]  # a need is a list, here of one folder at most
        arguments[name] = typed(kinds[name], value)
    return arguments


def run_job(make: Callable[[Arguments, Arguments], object], resumes: bool) -> None:
    recipe, output, *words = sys.argv[1:]
    folder, inputs = Path(output).parent, _folders_by_name(words)
    _log_to(folder)
    with _explaining_errors(folder), alone_in(folder):
        _make(make, read_json(Path(recipe)), inputs, folder, resumes)
    gc.freeze()  # or Python spends half a second, at exit, searching torch's modules for garbage


def _folders_by_name(words: list[str]) -> dict[str, list[Path]]:
    inputs: dict[str, list[Path]] = {}
    for word in words:
        if word.startswith("--"):
            folders = inputs[word.removeprefix("--")] = []
        else:
            folders.append(Path(word).parent)
    return inputs


def _make(
    make: Callable[[Arguments, Arguments], object],
    recipe: Mapping[str, Any],
    inputs: dict[str, list[Path]],
    folder: Path,
    resumes: bool,
) -> None:
    started, record = time.monotonic(), recipe["record"]
    settings = dict(record["settings"])
    if settings.pop(EDITED_CODE, {}) != edits_to(recipe["defined_in"]):
        raise UserError("The code of this step was edited after the run began. Run again.")
    if unpassed := record["needs"].keys() - inputs.keys():
        raise UserError(f"Its rule must pass on the input {', '.join(sorted(unpassed))}.")

    # Snakemake tells a job its threads by this variable.
    threads = min(int(os.environ.get("OMP_NUM_THREADS", 1)), machine.usable_cores())
    compute = replace(Compute(**recipe["compute"]), threads=threads)
    offered = {"out": folder, "compute": compute, "threads": threads}
    offered |= {"files": recipe["files"], "afresh": recipe["afresh"], **recipe["unkeyed"]}
    routine.info("threads %d, GPU %s", threads, os.environ.get("CUDA_VISIBLE_DEVICES") or "none")
    with making(folder, record) as provenance:
        for path in () if resumes else products_in(folder):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        _confirmed_files(recipe)
        make(settings | inputs, offered)
        provenance |= _confirmed_files(recipe)  # again, since they may have changed meanwhile
        provenance |= {"fixes": recipe["fixes"], **_costs(started), **software()}


def _confirmed_files(recipe: Mapping[str, Any]) -> dict[str, str]:
    if not recipe["files"]:
        return {}
    files = InputFiles(recipe["files"])
    return {"input_sha256": files.confirm(recipe["files_key"]), **files.identity}


def _costs(started: float) -> dict[str, Any]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "peak_memory_mb": peak // (2**20 if sys.platform == "darwin" else 2**10),
    }


def _log_to(folder: Path) -> None:
    """All messages go to the log, and those that are not routine to the terminal too."""
    folder.mkdir(parents=True, exist_ok=True)
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: record.name != routine.name)
    file = logging.FileHandler(folder / LOG, encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("speechsyntax")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    for handler in (terminal, file):
        handler.setFormatter(logging.Formatter(f"[{folder.parent.name} {folder.name}] %(message)s"))
        logger.addHandler(handler)


@contextmanager
def _explaining_errors(folder: Path) -> Iterator[None]:
    try:
        yield
        return
    except UserError as error:
        log.error("%s", error)
    except KeyboardInterrupt:
        log.error("Stopped. Run again to go on.")
    except Exception as error:
        explain_error(error, folder)
    routine.info("failed.")
    sys.exit(1)


def explain_error(error: Exception, folder: Path) -> None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        sys.exit(f"{folder}: the disk is full. Free some space and run again.")
    missing = error.filename if isinstance(error, FileNotFoundError) else None
    parents = Path(os.path.relpath(missing or ".")).parents
    if damaged := next((p for p in parents if p.parent.parent == STORE and p != folder), None):
        log.error("%s", MissingFromStoreError(missing, damaged))
    else:
        log.exception("unexpected error")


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
