"""Accuracy on one gold file, with intervals that allow for pairs sharing words."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.evaluation.clusters import factor_of
from speechsyntax.evaluation.intervals import Estimate, Scale
from speechsyntax.evaluation.samples import Sample, column_factors, item_factors, pooled, quoted
from speechsyntax.evaluation.score_files import read_trials
from speechsyntax.evaluation.subsets import scored_by_all
from speechsyntax.evaluation.words import words_of
from speechsyntax.stimuli.gold import OVERALL, Gold, read_gold
from speechsyntax.stimuli.zerospeech import as_benchmark, in_parts

log = logging.getLogger(__name__)


class Design:
    """The units of a gold file, and what ties them together: words and items, or `columns`.

    `gold` stands in for what the file holds, as when only some of its pairs are scored.
    """

    def __init__(
        self, gold_file: Path, columns: Sequence[str] = (), gold: Gold | None = None
    ) -> None:
        self.gold = gold = gold or read_gold(gold_file)
        trials = gold.trials
        self.unit_of_trial = trials.groupby(["phenomenon", "unit"]).ngroup().to_numpy()
        self.cell_of_trial = trials.groupby(["phenomenon", "unit", "voice"]).ngroup().to_numpy()
        units = trials.drop_duplicates(["phenomenon", "unit"]).sort_values(["phenomenon", "unit"])
        self.rows = {p: np.flatnonzero(units.phenomenon == p) for p in units.phenomenon.unique()}
        self.phenomena: list[str] = list(self.rows)
        self.pairs = trials.groupby("phenomenon")["id"].nunique().to_dict()
        texts = zip(units.good_text, units.bad_text, strict=True)
        self.words_of_unit = [(words_of(good), words_of(bad)) for good, bad in texts]

        named = column_factors(gold, columns, gold_file) if columns else {}
        items = item_factors(gold) if gold.task == "syntactic" else {}
        self.shared_columns = [*named.values(), *items.values()]
        has_words = gold.task == "syntactic" and gold.is_transcribed
        if not has_words:  # then no two units are repeats
            items = {"id": factor_of(range(len(units))), **items}
        if gold.task == "lexical":  # in sWUGGY, a word may have several units
            items["word"] = factor_of(units.good_text)
        groups = named or items
        self.samples = {
            name: Sample(
                len(rows),
                [self.words_of_unit[row] for row in rows] if has_words else [],
                {column: [of[row] for row in rows.tolist()] for column, of in groups.items()},
                are_named=bool(named),
            )
            for name, rows in self.rows.items()
        }
        self.clusters = {name: sample.clusters for name, sample in self.samples.items()}
        if gold.task == "syntactic":
            self.rows[OVERALL] = np.arange(len(units))
            self.pairs[OVERALL] = sum(self.pairs.values())
            self.clusters[OVERALL] = pooled(list(self.samples.values()))

    def notes(self) -> Iterator[str]:
        """What the intervals take as given, and why any are wide."""
        if frame := dict.fromkeys(
            word for sample in self.samples.values() for word in sample.frame
        ):
            yield (
                "These words stay in their place in every pair of a phenomenon, so they are its "
                f"frame, and its result is about that frame: {quoted(frame)}."
            )
        yield from (
            f"{name}: {sample.caveat}." for name, sample in self.samples.items() if sample.caveat
        )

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

    def estimate(
        self, unit_means: np.ndarray, phenomenon: str, scale: Scale = Scale.SHARE
    ) -> Estimate:
        """`unit_means` is (units,) or (seeds, units)."""
        return self.clusters[phenomenon].estimate(unit_means[..., self.rows[phenomenon]], scale)

    def difference(self, first: np.ndarray, second: np.ndarray, phenomenon: str) -> Estimate:
        """`first` minus `second`, unit by unit. Both are (seeds, units)."""
        rows = self.rows[phenomenon]
        return self.clusters[phenomenon].difference(first[:, rows], second[:, rows])

    def mean_of_phenomena(self, unit_means: np.ndarray) -> float:
        """Each phenomenon counts once. In `overall`, each pair does."""
        return float(np.mean([unit_means[..., self.rows[name]].mean() for name in self.phenomena]))

    def table(self, unit_means: np.ndarray) -> pd.DataFrame:
        rows = []
        for phenomenon in self.rows:
            found = self.estimate(unit_means, phenomenon)
            measures = *found.row(), found.standard_error, found.p_value(0.5)
            rows.append((phenomenon, self.pairs[phenomenon], *measures))
        columns = ["phenomenon", "pairs", "accuracy", "low", "high", "standard_error", "p"]
        return pd.DataFrame(rows, columns=columns)


def gold_for(
    gold_file: Path, score_files: Sequence[Path], is_subset: bool, benchmark: str | None
) -> tuple[Gold, str]:
    """The pairs on which to judge these files. If they are a subset, the text says so."""
    gold = read_gold(gold_file)
    gold = as_benchmark(gold, benchmark, gold_file) if benchmark else gold
    return scored_by_all(gold, score_files, is_subset)


def evaluate(
    gold_file: Path,
    score_file: Path,
    columns: Sequence[str] = (),
    is_subset: bool = False,
    benchmark: str | None = None,
) -> pd.DataFrame:
    gold, subset = gold_for(gold_file, [score_file], is_subset, benchmark)
    design, wins = Design(gold_file, columns, gold), read_trials(score_file, gold).wins
    means = design.unit_means(wins)
    table = design.table(means)
    if gold.task == "lexical":
        table["phenomenon"] = OVERALL
    if benchmark:
        parts = Design(gold_file, columns, in_parts(gold, gold_file))
        rows = parts.table(parts.unit_means(wins))
        table = pd.concat([table, rows[rows.phenomenon != OVERALL]], ignore_index=True)
    if len(design.phenomena) > 1:
        mean = design.mean_of_phenomena(means)
        log.info("overall is the mean over pairs. The mean over phenomena is %.4f.", mean)
    for note in design.notes() if gold.task == "syntactic" else ():
        log.info("%s", note)
    table = table.drop(columns="p")
    return table.assign(scored=subset) if subset else table
