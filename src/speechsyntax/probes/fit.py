"""A probe: weights w, such that w · (state of the grammatical clip − state of the other) > 0."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from speechsyntax.probes.folds import Fold

ROUNDING = 1e-5  # of a feature's size. Two clips that differ by less are tied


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
