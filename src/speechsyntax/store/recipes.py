"""A recipe is what a stored rule's job is told, besides its rule's inputs.

A job never reads the config, so a config edited while the job waits in a queue cannot change it.
"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from speechsyntax.config.schema import Compute
from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.layout import RECIPES, RECORD, note_on
from speechsyntax.store.steps import Step


def write_recipe(step: Step, compute: Compute, fixes: int) -> None:
    """`fixes` is the number of the latest fix to how inputs are read."""
    recipe = {
        "record": step.record(),
        "compute": asdict(compute),
        "files": step.files.files if step.files else {},
        "files_key": step.files and step.files.key,
        "defined_in": step.defined_in,
        "afresh": step.afresh,
        "unkeyed": step.unkeyed,
        "fixes": fixes,
    }
    write_json(note_on(step.folder, RECIPES), recipe)


def stored_record(folder: Path) -> dict[str, Any]:
    """A recipe is there before its folder, and outlives one that was removed by hand."""
    if (folder / RECORD).exists():
        return read_json(folder / RECORD)
    return read_json(note_on(folder, RECIPES))["record"]


def needs_in(record: Mapping[str, Any]) -> list[Path]:
    return [Path(need) for needs in record["needs"].values() for need in needs]


def origin_in(record: Mapping[str, Any]) -> Path | None:
    """The stored folder that a step is a copy of. No job makes that one, so it is not a need."""
    origin = record.get("settings", {}).get("origin")
    return Path(origin) if origin else None
