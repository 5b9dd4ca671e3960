"""Listing the store, and removing what the config no longer uses."""

import fcntl
import json
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.io.files import read_json
from speechsyntax.store.layout import (
    DONE,
    KEPT_PROVENANCE,
    LOCK,
    RECIPES,
    RECORD,
    RESULTS,
    STORE,
    note_on,
)
from speechsyntax.store.provenance import trace
from speechsyntax.store.recipes import origin_in
from speechsyntax.store.results import behind_results
from speechsyntax.store.steps import Step

LONGEST_SETTINGS = 1000


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    status: str  # running, used, published, earlier (as published, but displaced), or unused
    finished: bool
    megabytes: float
    settings: str
    results: Path | None  # the folder of results that were made from it


def stored_runs(steps: Collection[Step]) -> list[StoredRun]:
    planned, published = {step.folder for step in steps}, behind_results()
    for origin in filter(None, (origin_in(step.record()) for step in steps)):
        planned.update(map(Path, trace(origin)))
    runs = []
    for folder in sorted(STORE.glob("[!_.]*/[!.]*")):
        if not folder.is_dir():
            continue
        results = published.get(str(folder))
        tests = {"used": folder in planned, "published": results == RESULTS, "earlier": results}
        status = next((name for name, holds in tests.items() if holds), None)
        status = "running" if _is_locked(folder) else status or "unused"
        size = sum(file.lstat().st_size for file in folder.rglob("*"))
        record = folder / RECORD
        settings = json.dumps(read_json(record)["settings"] if record.exists() else {})
        if len(settings) > LONGEST_SETTINGS:
            settings = f"see {record.name}"
        finished = (folder / DONE).exists()
        runs.append(StoredRun(folder, status, finished, round(size / 1e6, 1), settings, results))
    return runs


def remove(run: StoredRun) -> None:
    (run.folder / DONE).unlink(missing_ok=True)  # first, so that half a folder never looks whole
    shutil.rmtree(run.folder)
    for notes in (RECIPES, KEPT_PROVENANCE):
        note_on(run.folder, notes).unlink(missing_ok=True)


def _is_locked(folder: Path) -> bool:
    try:
        with (folder / LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
