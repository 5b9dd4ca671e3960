"""Making a stored step again, under the same key, without leaving what followed from it stale."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from speechsyntax.io.files import write_json
from speechsyntax.store.layout import DONE, RECIPES, RECORD, STORE, SUPERSEDED
from speechsyntax.store.recipes import needs_in, stored_record
from speechsyntax.store.stage import Training, stages_of
from speechsyntax.store.trainings import note_data

Needs = Mapping[Path, Iterable[Path]]


def with_downstream(folders: Iterable[Path], needs: Needs) -> set[Path]:
    followers = defaultdict(list)
    for folder, own in needs.items():
        for need in own:
            followers[need].append(folder)
    found, waiting = set(), list(folders)
    while waiting:
        if (folder := waiting.pop()) not in found:
            found.add(folder)
            waiting += followers[folder]
    return found


def supersede(remade: Collection[Path]) -> None:
    """Mark these steps, and all that followed from them under any config, as unfinished.

    This comes before the first job, so nothing stale passes as good if the run stops halfway.
    """
    needs = _stored_needs() if remade else {}
    for folder in filter(Path.is_dir, with_downstream(remade, needs)):
        if folder.parent.name in stages_of(Training):
            note_data(folder)
        if (folder / DONE).exists():
            (folder / DONE).replace(folder / SUPERSEDED)
        elif folder not in remade and not (folder / SUPERSEDED).exists():
            write_json(folder / SUPERSEDED, {})


def _stored_needs() -> dict[Path, list[Path]]:
    folders = {record.parent for record in STORE.glob(f"[!_.]*/[!.]*/{RECORD}")}
    # A recipe bridges the gap that a removed folder leaves.
    folders |= {STORE.joinpath(*recipe.stem.split("-", 1)) for recipe in RECIPES.glob("[!.]*.json")}
    return {folder: needs_in(stored_record(folder)) for folder in folders}
