"""Which folders a job needs: one answer, for the submitting host and for a compute node."""

from collections.abc import Collection, Mapping
from pathlib import Path

from speechsyntax.io.files import read_json
from speechsyntax.store.layout import STORE
from speechsyntax.store.recipes import needs_in, recipe_path, stored_record
from speechsyntax.store.stage import STAGES, Stage
from speechsyntax.store.steps import Step


class Graph:
    """A compute node has no plan, since it reads no config and lists no corpus. It has recipes."""

    def __init__(self, planned: Mapping[Path, Step[Stage]]) -> None:
        self.planned_needs = {folder: needs_in(step.record()) for folder, step in planned.items()}
        self._folders = {folder.name: folder for folder in planned}

    def folder_named(self, name: str) -> Path:
        if self._folders:
            return self._folders[name]
        folders = (STORE / stage / name for stage in STAGES)
        return next(folder for folder in folders if recipe_path(folder).exists())

    def needs(self, folder: Path) -> list[Path]:
        return self.planned_needs[folder] if self._folders else needs_in(stored_record(folder))

    def made_by(self, folder: Path, stages: Collection[str], behind: str | None) -> list[Path]:
        """A step's needs among `stages`; with `behind`, those of its needs of that stage."""
        needs = self.needs(folder)
        if behind:
            needs = [
                own for need in needs if need.parent.name == behind for own in self.needs(need)
            ]
        return sorted({need for need in needs if need.parent.name in stages})


def submitted_threads(folder: Path) -> int:
    return read_json(recipe_path(folder))["compute"]["threads"]
