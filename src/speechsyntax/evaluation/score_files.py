"""Score files, in which higher is better.

BabySLM's have a line `name score` for each stimulus. Speech BabyLM's have a row for each pair.
"""

import logging
import math
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from speechsyntax.config.errors import MissingFromStoreError, UserError, some_of
from speechsyntax.io.tables import read_result, read_table, read_text, refuse_rows
from speechsyntax.stimuli.gold import Gold

log = logging.getLogger(__name__)
MAX_LINE = 1000
SCORE_ALL = (
    "Score every stimulus of a voice. If you meant to score only some pairs, `speechsyntax audit` "
    "and `evaluate` take --subset."
)
MODEL_LOSSES = ("train_loss", "validation_loss")  # any other loss is that of a trivial guess
NUMBER = re.compile(
    r"[-+−]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE
)
LINE = re.compile(
    rf'(?P<name>[^"]+?)(?:\.wav)?"?(?P<separator>[\s,;|]+"?)(?P<score>{NUMBER.pattern})',
    re.IGNORECASE,
)
PAIRS_CSV = ("filename_correct", "log_prob_correct", "filename_wrong", "log_prob_wrong")
CELL_BREAK = re.compile(r"""\s*[\t,;|][\s"]*|["\s]+""")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")


class TrialScores(NamedTuple):
    """For each trial. NaN only in a voice that the file leaves out whole."""

    good: np.ndarray
    bad: np.ndarray

    @property
    def wins(self) -> np.ndarray:
        """1, 0, or 0.5 for a tie."""
        return (np.sign(self.good - self.bad) + 1) / 2


def listed_pairs(path: Path) -> pd.DataFrame | None:
    """The rows of Speech BabyLM's pairs.csv, or None for any other file."""
    if PAIRS_CSV[1] not in read_text(path).lower():
        return None
    table = read_table(path, PAIRS_CSV)
    # `score` is the last column, so a row that has it is whole.
    is_empty = (table.filter([*PAIRS_CSV, "score"]) == "").any(axis=1)
    refuse_rows(path, is_empty, "a cell is empty, so the file may be cut off. Write it again.")
    for column in PAIRS_CSV[1::2]:
        refuse_rows(path, table[column].map(NUMBER.fullmatch).isna(), f"{column} is not a number.")
    return table.assign(**{name: table[name].str.removesuffix(".wav") for name in PAIRS_CSV[::2]})


def _lines(path: Path) -> Iterable[tuple[int, str]]:
    if (pairs := listed_pairs(path)) is None:
        return enumerate(read_text(path).split("\n"), 1)
    return [
        (number, f"{name}\t{score}")
        for names, scores in (PAIRS_CSV[:2], PAIRS_CSV[2:])
        for number, name, score in zip(pairs.index, pairs[names], pairs[scores], strict=True)
    ]


def read_scores(path: Path) -> dict[str, float]:
    scores: dict[str, float] = {}
    written = []
    for number, line in _lines(path):
        line = line.strip(' \t\xa0,;|"')
        if not line or line[0] == "#":
            continue
        found = LINE.fullmatch(line) if len(line) <= MAX_LINE else None
        if not found and not scores:  # a title or a header; a stimulus lost here is missed below
            continue
        if not found or ("," in found["score"] and found["separator"].strip() == ","):
            raise UserError(
                f"{path}, line {number}: expected two columns, a name and one score: "
                f"{line[:80]!r}. Remove any extra column, and write decimals with a point."
            )
        name = found["name"].strip()
        score = float(found["score"].replace(",", ".").replace("−", "-"))
        if not math.isfinite(score):
            raise UserError(f"{path}, line {number}: {name} scores {score}. Score it again.")
        if scores.setdefault(name, score) != score:
            raise UserError(f"{path}, line {number}: {name} has two different scores. Keep one.")
        written.append(found["score"])
    commas = [text for text in written if "," in text]
    if commas and (any("." in text for text in written) or all(map(THOUSANDS.fullmatch, commas))):
        raise UserError(
            f"{path}: the comma in {commas[0]} may mark decimals or thousands. "
            "Save the scores with a decimal point and no thousands separator."
        )
    return scores


def read_stored(folder: Path, gold: Gold, name: str = "scores.txt") -> TrialScores:
    if not (folder / name).exists():
        raise MissingFromStoreError(folder / name, folder)
    return read_trials(folder / name, gold)


def is_undertrained(losses: Path) -> bool:
    """Whether a model ended with a higher validation loss than a trivial guess has."""
    if not losses.exists():
        return False
    last = read_result(losses).iloc[-1]
    trivial = [name for name in last.index if name.endswith("_loss") and name not in MODEL_LOSSES]
    return "validation_loss" in last and any(last.validation_loss > last[name] for name in trivial)


def read_trials(path: Path, gold: Gold) -> TrialScores:
    scores, trials = read_scores(path), gold.trials
    names = trials.good.tolist(), trials.bad.tolist()
    good, bad = (np.array([scores.get(name, np.nan) for name in side]) for side in names)
    scored = set(trials.voice[~np.isnan(good) | ~np.isnan(bad)].unique())
    if not scored:
        if cause := _further_columns(path, set(gold.filenames)):
            raise UserError(f"{path}: {cause}")
        raise UserError(
            f"{path}: scores none of the gold file's stimuli, such as {trials.good[0]}. "
            "Check that both are for the same set of pairs."
        )
    # A text model scores one voice. That is whole if every pair is there in that voice.
    covered = trials.voice.isin(scored)
    needed = covered | ~covered.groupby([trials.phenomenon, trials["id"]]).transform("any")
    missing = sorted({*trials.good[needed & np.isnan(good)], *trials.bad[needed & np.isnan(bad)]})
    if missing:
        raise UserError(
            f"{path}: has no score for {len(missing):,} stimuli: {some_of(missing)}. "
            + (_further_columns(path, set(missing)) or SCORE_ALL)
        )
    if absent := sorted(set(trials.voice.unique()) - scored):
        if cause := _further_columns(
            path, {*trials.good[~covered], *trials.bad[~covered]} - {*scores}
        ):
            raise UserError(f"{path}: {cause}")
        log.warning("%s: leaves out the voice(s) %s", path, ", ".join(absent))
    if unused := len(set(scores).difference(*names)):
        log.warning("%s: %d name(s) are in none of the pairs, and are ignored", path, unused)
    return TrialScores(good, bad)


def _further_columns(path: Path, unscored: Collection[str]) -> str:
    """What to say if a stimulus went unscored because its line holds more than a score."""
    for number, line in _lines(path):
        cells = [cell for cell in CELL_BREAK.split(line[:MAX_LINE]) if cell]
        is_named = any(cell.removesuffix(".wav") in unscored for cell in cells)
        if len(cells) > 2 and is_named and line[0] != "#" and any(map(NUMBER.fullmatch, cells)):
            return (
                f"Line {number} has more than two columns: {line[:80]!r}. "
                "Keep only the name and the score, and remove the extra column."
            )
    return ""
