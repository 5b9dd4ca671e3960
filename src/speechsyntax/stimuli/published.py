"""BLiMP's and Zorro's files of pairs, as they are published: one file, or a folder of them."""

import json
import re
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.io.tables import read_text
from speechsyntax.stimuli.sheets import PAIRS

BLIMP, ZORRO = ".jsonl", ".txt"
BLIMP_SIDES = ("sentence_good", "sentence_bad")
BLIMP_COLUMNS = ("UID", "pairID", "field", "linguistics_term", "language")
SPACED_PUNCTUATION = re.compile(r" ([.,?!])(?= |$)")


def published_pairs(path: Path) -> pd.DataFrame | None:
    """The columns of a typed table, indexed by line. None for any other file."""
    read = {BLIMP: _blimp, ZORRO: _zorro}.get(path.suffix.lower())
    if not read:
        return None
    lines = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    return read(path, {number: line for number, line in lines if line})


def _blimp(path: Path, lines: dict[int, str]) -> pd.DataFrame:
    rows = {}
    for number, line in lines.items():
        try:
            entry = json.loads(line)
            sentences = [entry[side].strip() for side in BLIMP_SIDES]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(
                f"{path}, line {number}: is not a JSON object with the texts "
                f"{' and '.join(BLIMP_SIDES)}, as BLiMP's lines are. Mend it, or fetch it again."
            ) from error
        further = {name.lower(): str(entry[name]) for name in BLIMP_COLUMNS if name in entry}
        rows[number] = dict(zip(PAIRS, sentences, strict=True)) | {"uid": path.stem} | further
    if not rows:
        raise UserError(f"{path}: is empty. Fetch it again.")
    return pd.DataFrame(rows.values(), list(rows), dtype=str).fillna("")


def _zorro(path: Path, lines: dict[int, str]) -> pd.DataFrame | None:
    """Known by the space before each last mark. Another list may have the good sentence first."""
    if not lines or not all(re.search(r" [.?!]$", line) for line in lines.values()):
        return None
    if len(lines) % 2:
        raise UserError(
            f"{path}: has an odd number of sentences, but Zorro's come two to a pair. "
            "Mend it, or fetch it again."
        )
    texts = [SPACED_PUNCTUATION.sub(r"\1", line) for line in lines.values()]
    columns = {"grammatical": texts[1::2], "ungrammatical": texts[::2], "phenomenon": path.stem}
    return pd.DataFrame(columns, list(lines)[::2], dtype=str)
