"""Which steps are finished. Dates play no part, so copying a store reruns nothing.

A job's provenance has a hash of what it made, `content`, and that of each step that it needed,
`made_from`. A step is finished if it is done, and those steps still hold the same.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.layout import DONE, KEPT_PROVENANCE, is_training, note_on
from speechsyntax.store.steps import Step
from speechsyntax.store.trainings import note_data

UNHASHED = ""  # the content of what was stored before jobs noted theirs


def provenance_of(folder: Path) -> dict[str, Any]:
    """Its copy, if the folder was removed or is being made again. Empty if it was never made."""
    for path in (folder / DONE, note_on(folder, KEPT_PROVENANCE)):
        if path.exists():
            return read_json(path)
    return {}


def content_of(folder: Path) -> str:
    return provenance_of(folder).get("content", UNHASHED)


def is_made_from(provenance: dict[str, Any], contents: dict[str, str]) -> bool:
    made_from = provenance.get("made_from", {})
    return all(made_from.get(need, UNHASHED) == content for need, content in contents.items())


class Finished:
    def __init__(self, is_forced: Callable[[Step], bool] = lambda step: False) -> None:
        self.is_forced = is_forced
        self._stands: dict[Path, bool] = {}
        self._contents: dict[Path, str] = {}

    def __call__(self, step: Step) -> bool:
        return step.done.exists() and not step.afresh and self.stands(step)

    def stands(self, step: Step) -> bool:
        """Whether it will stay as it was made, so that what was made from it is still right."""
        if step.folder not in self._stands:
            # Data may have been removed to save space. A training is removed to repeat it.
            is_redone = self.is_forced(step) or (
                is_training(step.folder) and not step.done.exists()
            )
            needs = {str(need.folder): self.content(need.folder) for need in step.all_needs}
            self._stands[step.folder] = (
                not is_redone
                and all(map(self.stands, step.all_needs))
                and is_made_from(provenance_of(step.folder), needs)
            )
        return self._stands[step.folder]

    def content(self, folder: Path) -> str:
        if folder not in self._contents:
            self._contents[folder] = content_of(folder)
        return self._contents[folder]


def keep_provenance(steps: Iterable[Step]) -> None:
    """Copy the provenance of steps that an earlier release made, or that came from elsewhere."""
    for step in steps:
        kept = note_on(step.folder, KEPT_PROVENANCE)
        if kept.exists():
            continue
        if is_training(step.folder):
            note_data(step.folder)
        if step.done.exists():
            provenance = read_json(step.done)
            for need in step.all_needs:
                _presume(need, provenance.get("made_from", {}).get(str(need.folder), UNHASHED))
            write_json(kept, provenance | (step.files.identity if step.files else {}))


def _presume(step: Step, content: str) -> None:
    """Note what an absent step held, so that making it again undoes nothing that followed."""
    if not provenance_of(step.folder):
        for need in step.all_needs:
            _presume(need, UNHASHED)
        made_from = {str(need.folder): content_of(need.folder) for need in step.all_needs}
        provenance = {"content": content, "made_from": made_from}
        write_json(note_on(step.folder, KEPT_PROVENANCE), provenance)
