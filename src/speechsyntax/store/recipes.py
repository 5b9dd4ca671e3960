"""A recipe is all that a job is told. It is written when the run begins.

A job never reads the config, so a config edited while the job waits in a queue cannot change it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from speechsyntax.config.schema import Compute
from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.layout import RECIPES, RECORD
from speechsyntax.store.stage import Stage
from speechsyntax.store.steps import FIXES, Step


def recipe_path(folder: Path) -> Path:
    return folder.parents[1] / RECIPES.name / f"{folder.parent.name}-{folder.name}.json"


def write_recipe(step: Step[Stage], compute: Compute, riders: Sequence[Path] = ()) -> None:
    """`riders` are other steps, which the same job makes first."""
    recipe = {
        "record": step.record(),
        "compute": asdict(compute),
        "files": step.inputs.files if step.inputs else {},
        "fixes": FIXES,
        "files_key": step.inputs and step.inputs.key,
        "riders": list(map(str, riders)),
    }
    write_json(recipe_path(step.folder), recipe)


def stored_record(folder: Path) -> dict[str, Any]:
    """A recipe is there before its folder, and outlives one that was removed by hand."""
    if (folder / RECORD).exists():
        return read_json(folder / RECORD)
    return read_json(recipe_path(folder))["record"]


def needs_in(record: Mapping[str, Any]) -> list[Path]:
    return [Path(need) for own in record["needs"].values() for need in own]


def origin_in(record: Mapping[str, Any]) -> Path | None:
    """The stored folder that a step is a copy of. No job makes that one, so it is not a need."""
    origin = record.get("settings", {}).get("origin")
    return Path(origin) if origin else None
