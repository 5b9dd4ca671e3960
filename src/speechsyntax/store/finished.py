"""Which steps are finished. Dates play no part, so copying a store reruns nothing.

A job's provenance has its `content`, and that of each step that it needed, `made_from`. A step is
finished if it is done, and those steps still hold the same. The content is `sha256`, the hash of
its files. But data that was removed and put back keeps the content that it had, since another
machine may round it otherwise, and that must cost no training.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from speechsyntax.io.files import digest, read_json, tree_digest, write_json
from speechsyntax.store.layout import (
    DONE,
    KEPT_PROVENANCE,
    RECORD,
    is_training,
    note_on,
    products_in,
)
from speechsyntax.store.recipes import needs_in
from speechsyntax.store.steps import Step
from speechsyntax.store.trainings import keeps_its_model, note_data

UNHASHED = ""  # the content of what was stored before jobs noted theirs
BEING_MADE = "being made"


def provenance_of(folder: Path) -> dict[str, Any]:
    """Its copy, if the folder was removed or is being made again. Empty if it was never made."""
    for path in (folder / DONE, note_on(folder, KEPT_PROVENANCE)):
        if path.exists():
            return read_json(path)
    return {}


def content_of(folder: Path) -> str:
    return provenance_of(folder).get("content", UNHASHED)


def hash_of(folder: Path) -> str:
    return provenance_of(folder).get("sha256", UNHASHED)


def hash_products(folder: Path) -> str:
    products = [path for path in products_in(folder) if not path.name.startswith("earlier-")]
    return digest({path.name: tree_digest(path) for path in products})


def _is_made_from(provenance: dict[str, Any], contents: dict[str, str]) -> bool:
    made_from = provenance.get("made_from", {})
    return all(made_from.get(need, UNHASHED) == content for need, content in contents.items())


class Finished:
    def __init__(self, is_forced: Callable[[Step], bool] = lambda step: False) -> None:
        self.is_forced = is_forced
        self._stands: dict[Path, bool] = {}
        self._content_of = cache(content_of)

    def __call__(self, step: Step) -> bool:
        return step.done.exists() and not step.afresh and self.stands(step)

    def stands(self, step: Step) -> bool:
        """Whether it will stay as it was made, so that what was made from it is still right."""
        if step.folder not in self._stands:
            # Data may have been removed to save space. A training is removed to repeat it.
            is_redone = self.is_forced(step) or (
                is_training(step.folder) and not step.done.exists()
            )
            needs = {str(need.folder): self._content_of(need.folder) for need in step.all_needs}
            self._stands[step.folder] = (
                not is_redone
                and all(map(self.stands, step.all_needs))
                and _is_made_from(provenance_of(step.folder), needs)
            )
        return self._stands[step.folder]


@contextmanager
def making(folder: Path, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Around a job's work. It gives the provenance to fill in, and then marks the step as done."""
    earlier, kept = provenance_of(folder), note_on(folder, KEPT_PROVENANCE)
    was_removed = earlier.pop("was_removed", False) or not (folder / RECORD).exists()
    made_from = {str(need): content_of(need) for need in needs_in(record)}
    needs_changed = bool(earlier) and not _is_made_from(earlier, made_from)
    write_json(folder / RECORD, record)
    if is_training(folder):
        stays_the_same = keeps_its_model(folder, needs_changed)
    else:
        stays_the_same = was_removed and not needs_changed
    stays_the_same &= bool(earlier) and earlier.get("content") != BEING_MADE
    # If the job is stopped, this says whether what followed from it still stands.
    meanwhile = {"was_removed": True} if stays_the_same else {"content": BEING_MADE}
    write_json(kept, earlier | meanwhile | {"made_from": made_from})

    provenance: dict[str, Any] = {}
    yield provenance

    if stays_the_same and is_training(folder):
        provenance = earlier  # it was not today's code that trained it
    else:
        provenance["sha256"] = hash_products(folder)
        provenance["content"] = (
            earlier.get("content", UNHASHED) if stays_the_same else provenance["sha256"]
        )
    for path in (kept, folder / DONE):
        write_json(path, provenance | {"made_from": made_from})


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
