"""probes.csv: each layer's accuracy, and its leads over the two baselines."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from speechsyntax.evaluation.intervals import Estimate
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.questions import CHANCE
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.io.progress import routine
from speechsyntax.models.family import untrained_name
from speechsyntax.probes.about import LAYER, LOG_MEL, ProbedSet
from speechsyntax.probes.folds import Fold, folds_of
from speechsyntax.stimuli.gold import OVERALL
from speechsyntax.stimuli.stored import Stimuli

ROUNDING = 1e-5  # of a feature's size. Two clips that differ by less are tied
TOO_FEW = "too few pairs"
LEADS = (
    ("lead_over_log_mel", "low_over_log_mel", "high_over_log_mel"),
    ("lead_over_untrained", "low_over_untrained", "high_over_untrained"),
)
COLUMNS = (
    "scorer", "corpus", "n", LAYER, "split", "phenomenon", "accuracy", "low", "high",
    *chain(*LEADS), "counts", "role", "seeds", "pairs", "held_out", "shared_words", "folds",
    "data",
)  # fmt: skip


def probe_wins(
    good: np.ndarray, bad: np.ndarray, unit_of_trial: np.ndarray, folds: Sequence[Fold]
) -> np.ndarray:
    """From (trials, features) for each clip to 1, 0 or 0.5 for each trial; NaN if in no fold."""
    is_rounding = np.abs(good - bad) <= ROUNDING * np.abs(good).max(0)
    gaps, wins = np.where(is_rounding, 0, good - bad), np.full(len(good), np.nan)
    for fold in folds:
        taught = gaps[np.isin(unit_of_trial, fold.taught)].astype(float)
        tested = np.isin(unit_of_trial, fold.tested)
        scale = np.sqrt((taught**2).mean(0))
        scale[scale == 0] = 1
        # With no intercept, a gap labelled 1 is also its negative labelled −1. The penalty is the
        # number of features: it was fixed beforehand, and is never tuned.
        ridge = Ridge(alpha=gaps.shape[1], fit_intercept=False, solver="cholesky")
        weights = ridge.fit(taught / scale, np.ones(len(taught))).coef_ / scale
        wins[tested] = (np.sign(gaps[tested] @ weights) + 1) / 2
    return wins


class ProbedPairs:
    """One set of pairs. Every layer meets the same folds, so their outcomes can be paired."""

    def __init__(self, pair_set: ProbedSet, stimuli: Path) -> None:
        self.outcomes = Outcomes(stimuli / "gold.csv", pair_set.name, pair_set.clusters)
        self.design = design = self.outcomes.design
        self.folds = {name: folds_of(design, name) for name in design.phenomena}
        self.data = (
            f"{design.pairs[OVERALL]:,} {pair_set.name} pairs from {pair_set.origin}, in "
            f"{design.gold.voices_in_words}"
        )
        stored, trials = Stimuli(stimuli), design.gold.trials
        self.good, self.bad = stored.rows_of(trials.good), stored.rows_of(trials.bad)

    def probe(self, scorer: Scorer, states: Path) -> None:
        routine.info("probing %s", scorer.in_words)
        folds = [fold for parting in self.folds.values() if parting for fold in parting.folds]
        with np.load(states / "states.npz") as layers, threadpool_limits(1):
            for layer, means in layers.items():
                wins = probe_wins(
                    means[self.good], means[self.bad], self.design.unit_of_trial, folds
                )
                self.outcomes.add(scorer.at(layer=int(layer)), wins)

    def table(self) -> pd.DataFrame:
        probed = [name for name, folds in self.folds.items() if folds]
        if len(probed) == len(self.folds):
            probed.append(OVERALL)
        scorers, rows = self.outcomes.pooled(), []
        for scorer in scorers:
            tries = len(probed) * sum(other.name == scorer.name for other in scorers)
            for name in self.design.rows:
                row = scorer.labels | self._facts(scorer, name)
                rows.append(row | (self._measures(scorer, name, tries) if name in probed else {}))
        table = pd.DataFrame(rows, columns=COLUMNS)
        return table.astype({"n": "Int64", "folds": "Int64"})

    def _facts(self, scorer: Scorer, phenomenon: str) -> dict[str, object]:
        facts = {
            "split": self.outcomes.pair_set,
            "phenomenon": phenomenon,
            "role": str(scorer.role),
            "seeds": len(self.outcomes.by_seed(scorer)),
            "pairs": self.design.pairs[phenomenon],
            "data": self.data,
        }
        if folds := self.folds.get(phenomenon):
            return facts | {
                "held_out": folds.held_out,
                "shared_words": " ".join(folds.frame),
                "folds": len(folds.folds),
            }
        is_mean = phenomenon == OVERALL and all(self.folds.values())
        return facts | {"held_out": None if is_mean else TOO_FEW}

    def _measures(self, scorer: Scorer, phenomenon: str, tries: int) -> dict[str, object]:
        ours = self.outcomes.by_seed(scorer)
        found = cross_validated(self.design.estimate(ours, phenomenon))
        row: dict[str, object] = dict(zip(("accuracy", "low", "high"), found.row(), strict=True))
        if scorer.role != Role.LEARNER:
            return row
        baselines = (
            Scorer(LOG_MEL, Role.BASELINE).at(layer=0),
            replace(scorer, name=untrained_name(scorer.name), role=Role.BASELINE),
        )
        counts = found.interval(tries)[0] > CHANCE
        for columns, baseline in zip(LEADS, baselines, strict=True):
            theirs = self.outcomes.by_seed(baseline)
            lead = cross_validated(self.design.difference(ours, theirs, phenomenon))
            row.update(zip(columns, lead.row(), strict=True))
            counts &= lead.interval(tries)[0] > 0
        return row | {"counts": bool(counts)}


def cross_validated(found: Estimate) -> Estimate:
    """Doubles the items' variance: two pairs that agree by luck each teach the other's probe."""
    return replace(found, items=found.items._replace(variance=2 * found.items.variance))
