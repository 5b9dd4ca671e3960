"""Finding each task's and split's gold.csv, however the archives were unpacked."""

import re
from pathlib import Path

from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Split, Task
from speechsyntax.store.listing import find_files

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


def gold_for(root: Path, found: Found, task: Task, split: Split, only_split: bool) -> Path:
    """A folder whose name tells no split serves when just one split is asked for."""
    matches = [path for *kind, path in found if kind == [task, split]]
    if not matches and only_split:
        matches = [path for *kind, path in found if kind == [task, None]]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(
            f"{root}: holds {len(matches)} {task} {split} sets ({', '.join(map(str, matches))}). "
            "Point benchmark.path at a folder that holds one."
        )
    seen = ", ".join(f"{kind} {named or '(split not named)'}" for kind, named, _ in found) or "none"
    raise UserError(
        f"{root}: has no gold.csv for the {task} {split} set (found: {seen}). Unpack it into a "
        f"folder named {split}, or change benchmark.splits and benchmark.tasks."
    )
