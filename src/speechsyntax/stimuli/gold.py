"""BabySLM's gold files, as trials: one pair in one voice."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speechsyntax.config.schema import Task
from speechsyntax.io.files import digest
from speechsyntax.io.tables import read_table, refuse_rows, write_table

SYNTACTIC = ("id", "filename", "voice", "type", "correct", "transcription")
LEXICAL = ("id", "filename", "voice", "word", "correct")
TRUTH = {"true": "1", "false": "0"}
OVERALL = "overall"
ITEM = "item"  # a user's column: pairs that were built from the same material
UNTRANSCRIBED = "text_is_file_name"  # a column, in recorded pairs that came without sentences


@dataclass(frozen=True)
class Gold:
    """`trials` has: phenomenon, id, voice, good, bad (file names), good_text, bad_text, unit,
    and line and bad_line: those of the file that hold the good and the bad sentence.

    Accuracy is a mean over units: pairs in the syntactic task, and words in the lexical one.
    """

    task: Task
    trials: pd.DataFrame
    synthesiser: str  # empty if unknown
    own_columns: pd.DataFrame  # all that we do not read, by line

    @property
    def filenames(self) -> list[str]:
        return sorted({*self.trials.good, *self.trials.bad})

    @property
    def is_transcribed(self) -> bool:
        return UNTRANSCRIBED not in self.own_columns

    @property
    def voices_in_words(self) -> str:
        count = self.trials.voice.nunique()
        kind = f"synthetic {self.synthesiser}" if self.synthesiser else "supplied"
        return f"{count} {kind} {'voices' if count > 1 else 'voice'}"

    def own_by_trial(self) -> pd.DataFrame:
        """A column that differs within a pair becomes two, as `good_phones` and `bad_phones`."""
        found: dict[str, object] = {}
        for name, cells in self.own_columns.items():
            good, bad = cells[self.trials.line].array, cells[self.trials.bad_line].array
            is_shared = (good == bad).all()
            found |= {name: good} if is_shared else {f"good_{name}": good, f"bad_{name}": bad}
        return pd.DataFrame(found, self.trials.index)


def read_gold(path: Path) -> Gold:
    return gold_from(read_table(path, SYNTACTIC, LEXICAL), path)


def write_gold(gold: Gold, path: Path) -> None:
    trials = gold.trials
    good = trials.assign(filename=trials.good, text=trials.good_text, correct=1).set_index("line")
    bad = trials.assign(filename=trials.bad, text=trials.bad_text, correct=0).set_index("bad_line")
    rows = pd.concat([good, bad]).sort_index()
    rows = rows.assign(type=rows.phenomenon, transcription=rows.text, word=rows.text)
    table = rows[list(SYNTACTIC if gold.task == "syntactic" else LEXICAL)].join(gold.own_columns)
    write_table(table.assign(synthesiser=gold.synthesiser) if gold.synthesiser else table, path)


def distinct_stems(stems: pd.Series) -> dict[str, str]:
    """Stems that a file system could confuse get a hash of their label in the index."""
    clashes = stems.str.lower().duplicated(keep=False) | (stems == "")
    return {of: stem + (digest(of)[:10] if clashes[of] else "") for of, stem in stems.items()}


def gold_from(table: pd.DataFrame, path: Path) -> Gold:
    syntactic = set(SYNTACTIC) <= set(table.columns)
    rows = table.assign(
        phenomenon=table["type"].str.lower() if syntactic else "lexical",
        text=table["transcription" if syntactic else "word"],
        filename=table.filename.str.replace(r"(?i)\.wav$", "", regex=True),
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
    bad["bad_line"] = bad.index
    trials = good[[*key, "line", "good", "good_text"]].merge(
        bad[[*key, "bad_line", "bad", "bad_text"]], on=key
    )
    trials["unit"] = trials["id"] if syntactic else trials.good_text
    by_names = "WaveNet" if rows.filename.str.contains("Wavenet").all() else ""
    synthesiser = table.synthesiser.iloc[0] if "synthesiser" in table else by_names
    if synthesiser not in ("", "Piper", "WaveNet"):  # it goes into captions, and may be a name
        synthesiser = "supplied"
    task: Task = "syntactic" if syntactic else "lexical"
    own_columns = table.drop(columns=list(SYNTACTIC if syntactic else LEXICAL))
    return Gold(task, trials.sort_values(key, ignore_index=True), synthesiser, own_columns)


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
