"""BabySLM's gold files, as trials: one pair in one voice."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speechsyntax.io.tables import read_table, refuse_rows
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Task

SYNTACTIC = ("id", "filename", "voice", "type", "correct", "transcription")
LEXICAL = ("id", "filename", "voice", "word", "correct")
TRUTH = {"true": "1", "false": "0"}
OVERALL = "overall"


@dataclass(frozen=True)
class Gold:
    """`trials` has: phenomenon, id, voice, good, bad (file names), good_text, bad_text, unit,
    and the line of the file that holds the good sentence.

    Accuracy is a mean over units: pairs in the syntactic task, and words in the lexical one.
    """

    task: Task
    trials: pd.DataFrame
    synthesiser: str  # empty if unknown

    @property
    def filenames(self) -> list[str]:
        return sorted({*self.trials.good, *self.trials.bad})


def read_gold(path: Path) -> Gold:
    return gold_from(read_table(path, SYNTACTIC, LEXICAL), path)


def named_stimuli(path: Path) -> set[str]:
    """The file names in a gold file, even a faulty one. Empty if the file is something else."""
    try:
        return set(_without_suffix(read_table(path, ("filename", "correct")).filename))
    except UserError:
        return set()


def gold_from(table: pd.DataFrame, path: Path) -> Gold:
    syntactic = set(SYNTACTIC) <= set(table.columns)
    rows = table.assign(
        phenomenon=table["type"].str.lower() if syntactic else "lexical",
        text=table["transcription" if syntactic else "word"],
        filename=_without_suffix(table.filename),
        correct=pd.to_numeric(table.correct.str.lower().replace(TRUTH), errors="coerce"),
    )
    refuse_rows(path, ~rows.correct.isin([0, 1]), "'correct' must be 1 or 0.")
    correct = rows.correct.astype(bool)
    key = ["phenomenon", "id", "voice"]
    empty = (rows[[*key, "filename"]] == "").any(axis=1) | ((rows.text == "") & correct)
    refuse_rows(path, empty, "a cell is empty. Fill it in, or remove the whole pair.")
    refuse_rows(path, rows.phenomenon == OVERALL, "'overall' names the total; rename this type.")
    if "subtype" in rows:
        rows["id"] = _ids_across_subtypes(rows)
    refuse_rows(
        path,
        ~_is_paired(rows, key),
        "each id needs one correct and one incorrect row in each voice. Add or remove a row.",
    )
    # Joined by id and voice, never by position.
    good = rows[correct].rename(columns={"filename": "good", "text": "good_text"})
    good["line"] = good.index
    bad = rows[~correct].rename(columns={"filename": "bad", "text": "bad_text"})
    trials = good[[*key, "line", "good", "good_text"]].merge(bad[[*key, "bad", "bad_text"]], on=key)
    trials["unit"] = trials["id"] if syntactic else trials.good_text
    is_wavenet = rows.filename.str.contains("Wavenet").all()
    synthesiser = (
        table.synthesiser.iloc[0] if "synthesiser" in table else "WaveNet" * int(is_wavenet)
    )
    task: Task = "syntactic" if syntactic else "lexical"
    return Gold(task, trials.sort_values(key, ignore_index=True), synthesiser)


def _without_suffix(filenames: pd.Series) -> pd.Series:
    return filenames.str.replace(r"(?i)\.wav$", "", regex=True)


def _is_paired(rows: pd.DataFrame, key: list[str]) -> pd.Series:
    sides = rows.groupby(key).correct
    return (sides.transform("size") == 2) & (sides.transform("sum") == 1)


def _ids_across_subtypes(rows: pd.DataFrame) -> pd.Series:
    """Ids may start again in each subtype. Such an id is a pair only together with its subtype."""
    rows = rows.assign(subtype=rows.subtype.str.lower())
    rows["is_paired"] = _is_paired(rows, ["phenomenon", "subtype", "id", "voice"])
    same_id = rows.groupby(["phenomenon", "id"])
    restarts = (same_id.subtype.transform("nunique") > 1) & same_id.is_paired.transform("any")
    return rows["id"].mask(restarts, rows.subtype + "/" + rows["id"])
