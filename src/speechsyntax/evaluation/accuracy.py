"""Accuracy on one gold file, with intervals that allow for pairs sharing words."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.evaluation.intervals import Clusters, Estimate
from speechsyntax.evaluation.score_files import read_wins
from speechsyntax.stimuli.gold import OVERALL, Gold, read_gold

# These make the templates. Another sample of the benchmark would have them too.
FUNCTION_WORDS = {
    "a", "an", "the", "this", "that", "these", "those", "each", "every", "many", "some", "is",
    "are", "was", "were", "has", "have", "do", "does", "himself", "herself", "itself", "themselves",
}  # fmt: skip


# Forms of one word are one cluster, or a counterbalanced set would look far noisier than it is.
ENDINGS = {
    "(?<!s)s$": "", "es$": "", "ies$": "y", "ves$": "fe", "men$": "man", "^children$": "child",
    "^people$": "person",
}  # fmt: skip


class Design:
    """The units of a gold file, and the words that tie them together."""

    def __init__(self, gold: Gold) -> None:
        self.gold, trials = gold, gold.trials
        self.unit_of_trial = trials.groupby(["phenomenon", "unit"]).ngroup().to_numpy()
        self.cell_of_trial = trials.groupby(["phenomenon", "unit", "voice"]).ngroup().to_numpy()
        units = trials.drop_duplicates(["phenomenon", "unit"]).sort_values(["phenomenon", "unit"])
        self.rows = {p: np.flatnonzero(units.phenomenon == p) for p in units.phenomenon.unique()}
        self.pairs = trials.groupby("phenomenon")["id"].nunique().to_dict()
        if gold.task == "lexical":
            words: list[set[str]] = [set() for _ in range(len(units))]
        else:
            words = _content_words((units.good_text + " " + units.bad_text).tolist(), self.rows)
            self.rows[OVERALL] = np.arange(len(units))
            self.pairs[OVERALL] = sum(self.pairs.values())
        self.clusters = {
            name: Clusters([words[row] for row in rows], units.phenomenon.iloc[rows].tolist())
            for name, rows in self.rows.items()
        }

    def unit_means(self, wins: np.ndarray) -> np.ndarray:
        """The mean within a unit and voice, then over voices. NaN trials are in unscored voices."""
        scored = ~np.isnan(wins)
        cells, units = self.cell_of_trial[scored], self.unit_of_trial[scored]
        weights = 1 / np.bincount(cells)[cells]
        size = self.unit_of_trial.max() + 1
        with np.errstate(invalid="ignore"):
            return np.bincount(units, wins[scored] * weights, size) / np.bincount(
                units, weights, size
            )

    def estimate(self, unit_means: np.ndarray, phenomenon: str) -> Estimate:
        """`unit_means` is (units,) or (seeds, units)."""
        return self.clusters[phenomenon].estimate(unit_means[..., self.rows[phenomenon]])

    def difference(self, first: np.ndarray, second: np.ndarray, phenomenon: str) -> Estimate:
        """Both are (seeds, units)."""
        rows = self.rows[phenomenon]
        return self.clusters[phenomenon].difference(first[:, rows], second[:, rows])

    def table(self, unit_means: np.ndarray) -> pd.DataFrame:
        rows = []
        for phenomenon in self.rows:
            found = self.estimate(unit_means, phenomenon)
            measures = found.mean, *found.interval(), found.standard_error, found.p_value(0.5)
            rows.append((phenomenon, self.pairs[phenomenon], *measures))
        columns = ["phenomenon", "pairs", "accuracy", "low", "high", "standard_error", "p"]
        return pd.DataFrame(rows, columns=columns)


def _content_words(texts: list[str], rows: dict[str, np.ndarray]) -> list[set[str]]:
    words = [
        set(re.findall(r"\w+(?:['’]\w+)?", text.casefold())) - FUNCTION_WORDS for text in texts
    ]
    vocabulary = set().union(*words)

    def stem(word: str) -> str:
        stems = (re.sub(ending, singular, word) for ending, singular in ENDINGS.items())
        return next((s for s in stems if s != word and s in vocabulary), word)

    stems = {word: stem(word) for word in vocabulary}
    words = [{stems[word] for word in own} for own in words]
    for members in rows.values():
        in_every_pair = set.intersection(*(words[row] for row in members))
        for row in members:
            words[row] = words[row] - in_every_pair
    return words


def evaluate(gold_file: Path, score_file: Path) -> pd.DataFrame:
    design = Design(read_gold(gold_file))
    table = design.table(design.unit_means(read_wins(score_file, design.gold)))
    if design.gold.task == "lexical":
        table["phenomenon"] = OVERALL
    return table.drop(columns="p")
