"""Sentence pairs to voice: a typed table, a published set, or a gold file without audio."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.io.tables import NoHeaderError, beside, read_text, refuse_rows, renamed
from speechsyntax.stimuli.gold import ITEM, SYNTACTIC, gold_from
from speechsyntax.stimuli.locate import published_files
from speechsyntax.stimuli.recorded import names_recordings
from speechsyntax.stimuli.sheets import (
    AUDIO,
    OTHER_NAMES,
    PAIRS,
    PHENOMENON,
    read_sheet,
    spoken_pairs,
    with_phenomena,
)

BLIMP, ZORRO = ".jsonl", ".txt"
KEPT_KEYS = ("uid", "pairid", "field", "linguistics_term", "language", ITEM, *PHENOMENON)
SPACED_PUNCTUATION = re.compile(r" ([.,?!])(?= |$)")
READ = ("id", "phenomenon", *PAIRS)
VOICED = (*SYNTACTIC, "synthesiser", "phonemes")
MAX_PAIRS = 200_000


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
            keys = renamed([key.lower() for key in entry], OTHER_NAMES)
            entry = dict(zip(keys, entry.values(), strict=True))
            sentences = {side: entry[side].strip() for side in PAIRS}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(
                f"{path}, line {number}: is not a JSON object with two sentences. Name them "
                "sentence_good and sentence_bad, as BLiMP does, or as a table's columns are named."
            ) from error
        further = {key: str(entry[key]) for key in KEPT_KEYS if key in entry}
        rows[number] = sentences | {"uid": path.stem} | further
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


@dataclass(frozen=True)
class Pairs:
    """`table` has the columns READ, then the user's own, and is indexed by line."""

    path: Path
    table: pd.DataFrame
    is_published: bool  # so nobody can mend a useless pair, and it is dropped

    @property
    def own_columns(self) -> list[str]:
        return list(self.table.columns[len(READ) :])


def read_pairs(path: Path) -> Pairs:
    published = _published_in(path) if path.is_dir() else published_pairs(path)
    table = _typed(path) if published is None else published
    if len(table) > MAX_PAIRS:
        raise UserError(f"{path}: has over {MAX_PAIRS:,} rows, the limit for a set. Split it.")
    is_gold = not set(PAIRS) <= set(table.columns)
    if is_gold and set(AUDIO) <= set(table.columns):
        raise UserError(f"{path}: names neither sentences nor recordings. Fill in its cells.")
    pairs = _pairs_of_gold(path, table) if is_gold else _numbered(with_phenomena(path, table))
    pairs = pairs.assign(**spoken_pairs(path, pairs))
    if published is None:
        is_same = pairs.grammatical == pairs.ungrammatical
        refuse_rows(path, is_same, "the two sentences are the same.")
    return Pairs(path, pairs, published is not None)


def _typed(path: Path) -> pd.DataFrame:
    try:
        table = read_sheet(path)
    except NoHeaderError as error:
        zorro = " Or, as in Zorro's files, every line must end in a space and a full stop or '?'."
        raise UserError(f"{error}{zorro if path.suffix.lower() == ZORRO else ''}") from error
    if names_recordings(table):
        raise UserError(
            f"{path}: names recordings, so there is nothing to voice. Give it in benchmark.pairs."
        )
    return table


def _published_in(folder: Path) -> pd.DataFrame:
    tables = []
    for name in published_files(folder):
        if (table := published_pairs(folder / name)) is None:
            raise UserError(
                f"{folder / name}: is neither BLiMP's nor Zorro's. Move it out of the folder."
            )
        table = with_phenomena(folder / name, table)
        tables.append(table.set_axis([f"{line} of {name}" for line in table.index]))
    if not tables:
        raise UserError(f"{folder}: holds none of BLiMP's or Zorro's files. Name a table instead.")
    return pd.concat(tables).fillna("")


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    own = table.drop(columns=["phenomenon", *PAIRS])
    return beside(table.assign(id=range(1, len(table) + 1))[list(READ)], own, taken=VOICED)


def _pairs_of_gold(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    gold = gold_from(table, path)
    if gold.task == "lexical":
        raise UserError(f"{path}: non-words have no spelling to voice. Use BabySLM's audio.")
    refuse_rows(path, table.transcription == "", "the transcription is empty. Fill it in.")
    pairs = gold.trials.drop_duplicates(["phenomenon", "id"])
    pairs = pairs.rename(columns={"good_text": PAIRS[0], "bad_text": PAIRS[1]})
    of_the_voice = ["synthesiser", "phonemes", "good_phonemes", "bad_phonemes"]
    own = gold.own_by_trial().drop(columns=of_the_voice, errors="ignore")
    return beside(pairs[list(READ)], own, taken=VOICED).set_index(pairs.line)
