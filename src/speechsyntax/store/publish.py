"""The fixed names under results/. They are copies from the store, and follow the settings."""

import filecmp
import os
import shutil
import sys
import time
from collections.abc import Collection
from itertools import count
from pathlib import Path

from speechsyntax.config.errors import some_of
from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.layout import EARLIER, RESULTS, STORE
from speechsyntax.store.provenance import trace
from speechsyntax.store.stage import STAGES, Result, stages_of


def published_paths(stage: str) -> list[Path]:
    return [*(RESULTS / name for name in STAGES[stage].writes), provenance_path(stage)]


def provenance_path(stage: str) -> Path:
    return RESULTS / "provenance" / f"{STAGES[stage].writes[0]}.json"


def publish(folder: Path) -> None:
    stage = folder.parent.name
    for name in STAGES[stage].writes:
        if (folder / name).is_dir():
            shutil.copytree(
                folder / name,
                RESULTS / name,
                ignore=shutil.ignore_patterns(".*"),
                dirs_exist_ok=True,
            )
        else:
            shutil.copyfile(folder / name, RESULTS / name)
    made = {"files": STAGES[stage].writes, "made_by": str(folder), "steps": trace(folder)}
    write_json(provenance_path(stage), made)


def published_from(stage: str) -> Path | None:
    record = provenance_path(stage)
    return Path(read_json(record)["made_by"]) if record.exists() else None


def is_published(folder: Path) -> bool:
    stage = folder.parent.name
    return published_from(stage) == folder and all(
        (RESULTS / name).exists() and _is_copy(RESULTS / name, folder)
        for name in STAGES[stage].writes
    )


def is_present(stage: str) -> bool:
    return any(path.exists() for path in published_paths(stage))


def clear_away(made: Collection[Path]) -> None:
    """Leave in results/ only true copies from `made`, the planned folders that are finished."""
    displaced = []
    for stage in stages_of(Result):
        source = published_from(stage)
        if source and source not in made:
            displaced += [path for path in published_paths(stage) if path.exists()]
        elif not (source and is_published(source)):
            _withdraw(stage, source)
    if displaced:
        _displace(displaced)


def _displace(paths: list[Path]) -> None:
    now = time.strftime("%Y-%m-%d-%H%M%S")
    names = (f"{now}-{number}" if number > 1 else now for number in count(1))
    folder = next(EARLIER / name for name in names if not (EARLIER / name).exists())
    (folder / "provenance").mkdir(parents=True)
    for path in paths:
        path.rename(folder / path.relative_to(RESULTS))
    # The figures first, since they are what will be missed.
    moved = sorted((p for p in paths if p.parent == RESULTS), key=lambda p: p.suffix == ".csv")
    print(
        f"Moved the results of other settings or an earlier run to {folder}/: "
        f"{some_of([path.name for path in moved], 3)}.",
        file=sys.stderr,
    )


def _withdraw(stage: str, source: Path | None) -> None:
    """Remove a stage's fixed names. A table that the user has edited in place is kept aside."""
    for path in published_paths(stage)[:-1]:
        if path.exists() and not (source and _is_copy(path, source)):
            aside = RESULTS / "replaced" / f"{path.stat().st_mtime_ns}-{path.name}"
            aside.parent.mkdir(exist_ok=True)
            path.rename(aside)
            print(f"{path} is not as the pipeline made it; kept as {aside}", file=sys.stderr)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    provenance_path(stage).unlink(missing_ok=True)


def behind_results() -> dict[str, Path]:
    """Each stored folder that any results under results/ were made from, and where those are."""
    found: dict[str, Path] = {}
    for folder, subfolders, files in os.walk(RESULTS):
        subfolders[:] = sorted(name for name in subfolders if Path(folder, name) != STORE)
        for name in {provenance_path(stage).name for stage in stages_of(Result)}.intersection(
            files
        ):
            for step in read_json(Path(folder, name))["steps"]:
                if found.get(step) != RESULTS:
                    found[step] = Path(folder).parent
    return found


def _is_copy(path: Path, folder: Path) -> bool:
    original = folder / path.name
    if path.is_dir():
        return all(_is_copy(file, original) for file in path.iterdir() if file.name[0] != ".")
    return original.is_file() and filecmp.cmp(path, original, shallow=False)
