"""Score files in BabySLM's format: a line `name score` for each stimulus; higher is better."""

import logging
import math
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from speechsyntax.config.errors import MissingFromStoreError, UserError, some_of
from speechsyntax.io.tables import read_result, read_text
from speechsyntax.stimuli.gold import Gold

log = logging.getLogger(__name__)
MAX_LINE = 1000
MODEL_LOSSES = ("train_loss", "validation_loss")  # any other loss is that of a trivial guess
NUMBER = re.compile(
    r"[-+−]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE
)
LINE = re.compile(
    rf'(?P<name>[^"]+?)(?:\.wav)?"?(?P<separator>[\s,;|]+"?)(?P<score>{NUMBER.pattern})',
    re.IGNORECASE,
)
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


def read_scores(path: Path) -> dict[str, float]:
    scores: dict[str, float] = {}
    written = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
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


def is_undertrained(folder: Path) -> bool:
    """Whether a stored model ended with a higher validation loss than a trivial guess has."""
    if not (folder / "losses.csv").exists():
        return False
    last = read_result(folder / "losses.csv").iloc[-1]
    trivial = [name for name in last.index if name.endswith("_loss") and name not in MODEL_LOSSES]
    return "validation_loss" in last and any(last.validation_loss > last[name] for name in trivial)


def read_trials(path: Path, gold: Gold) -> TrialScores:
    scores, trials = read_scores(path), gold.trials
    good, bad = (
        np.array([scores.get(name, np.nan) for name in names.tolist()])
        for names in (trials.good, trials.bad)
    )
    scored = set(trials.voice[~np.isnan(good) | ~np.isnan(bad)])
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
            + (_further_columns(path, set(missing)) or "Score every stimulus of a voice.")
        )
    if absent := sorted(set(trials.voice) - scored):
        if cause := _further_columns(
            path, {*trials.good[~covered], *trials.bad[~covered]} - {*scores}
        ):
            raise UserError(f"{path}: {cause}")
        log.warning("%s: leaves out the voice(s) %s", path, ", ".join(absent))
    if unused := len(scores.keys() - {*trials.good.tolist(), *trials.bad.tolist()}):
        log.warning("%s: %d name(s) are not in the gold file, and are ignored", path, unused)
    return TrialScores(good, bad)


def _further_columns(path: Path, unscored: Collection[str]) -> str:
    """What to say if a stimulus went unscored because its line holds more than a score."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell for cell in CELL_BREAK.split(line[:MAX_LINE]) if cell]
        is_named = any(cell.removesuffix(".wav") in unscored for cell in cells)
        if len(cells) > 2 and is_named and line[0] != "#" and any(map(NUMBER.fullmatch, cells)):
            return (
                f"Line {number} has more than two columns: {line[:80]!r}. "
                "Keep only the name and the score, and remove the extra column."
            )
    return ""
