"""Finding each set's gold.csv and audio, however the archives were unpacked."""

import re
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Task
from speechsyntax.corpora.inventory import composed
from speechsyntax.store.input_files import Files, first_of
from speechsyntax.store.listing import find_files

MAX_STIMULUS_SECONDS = 120
DROPPED = "pairs_not_voiced.csv"  # beside the gold file of a published set that was voiced
Found = list[tuple[Task, str | None, Path]]


def find_gold_files(root: Path) -> Found:
    found: Found = []
    for name in find_files(root, ("gold.csv",)):
        path = root / name
        if path.name.lower() != "gold.csv":
            continue
        try:
            with path.open("rb") as file:
                header = file.read(4096).lower()
        except OSError as error:
            raise UserError(f"{path}: cannot be read ({error.strerror}). Restore it.") from error
        task: Task = "syntactic" if b"transcription" in header else "lexical"
        # The nearest folder named like dev, dev_16 or syntactic-test.
        folders = (root.resolve().name, *Path(name).parts[:-1])
        words = re.findall(r"(?<![a-z])(dev|test)(?![a-z])", "/".join(folders).lower())
        found.append((task, words[-1] if words else None, path))
    return found


def gold_for(root: Path, found: Found, task: Task, pair_set: str, only_set: bool) -> Path:
    """A folder whose name is neither dev nor test serves when just one set is asked for."""
    matches = [path for *kind, path in found if kind == [task, pair_set]]
    if not matches and only_set:
        matches = [path for *kind, path in found if kind == [task, None]]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(
            f"{root}: holds {len(matches)} {task} {pair_set} sets ({some_of(matches)}). "
            "Point benchmark.path at a folder that holds one."
        )
    seen = ", ".join(f"{kind} {named or '(unnamed)'}" for kind, named, _ in found) or "none"
    raise UserError(
        f"{root}: has no gold.csv for the {task} {pair_set} set (found: {seen}). Unpack it into a "
        f"folder named {pair_set}, or change benchmark.splits and benchmark.tasks."
    )


def only_gold_in(root: Path) -> Path:
    found = [path for task, _, path in find_gold_files(root) if task == "syntactic"]
    if len(found) != 1:
        raise UserError(
            f"{root}: holds {len(found)} gold.csv files of sentence pairs. "
            "Name a folder that holds one, with its audio; a folder of BLiMP's or Zorro's files; "
            "or a table."
        )
    return found[0]


def audio_in(folder: Path) -> dict[str, Path]:
    """By the names that a gold file gives them."""
    return {composed(name[:-4]): folder / name for name in find_files(folder, (".wav",))}


def published_files(folder: Path) -> list[str]:
    """BLiMP's or Zorro's, in a folder that has no gold file. Subfolders hold other versions."""
    files = [name for name in find_files(folder, (".jsonl", ".txt")) if "/" not in name]
    return [name for name in files if not name.lower().startswith(("readme", "licen"))]


def gold_file(source: Path | None, files: Files, task: Task, pair_set: str) -> Path:
    """In the stored folder `source`, or else the first of the user's own files."""
    if not source:
        return first_of(files)
    return gold_for(source, find_gold_files(source / "data"), task, pair_set, only_set=True)
