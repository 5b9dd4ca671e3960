"""Intervals for a mean over units that are not independent, because they share clusters.

A pair belongs to each of its words; a GAN output, to its code and its noise vector. The clusters
are resampled by leaving out one at a time (the jackknife), and so are the seeds. Unlike a
bootstrap, that draws no random numbers and reaches the small tails that many comparisons need.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special


@dataclass(frozen=True)
class Estimate:
    mean: float
    standard_error: float
    degrees_of_freedom: float

    def half_width(self, comparisons: int = 1) -> float:
        """95%, or wider so that all of `comparisons` such intervals hold together (Bonferroni)."""
        quantile = special.stdtrit(self.degrees_of_freedom, 1 - 0.025 / comparisons)
        return float(quantile) * self.standard_error

    def interval(self, comparisons: int = 1, lowest: float = 0.0) -> tuple[float, float]:
        """For a share; with `lowest` at −1, for a difference of shares."""
        half = self.half_width(comparisons)
        return max(lowest, self.mean - half), min(1.0, self.mean + half)

    def p_value(self, null: float) -> float:
        statistic = abs(self.mean - null) / self.standard_error
        return 2 * float(special.stdtr(self.degrees_of_freedom, -statistic))


class Clusters:
    """`memberships[i]` names unit i's clusters. Each stratum keeps its share of the mean."""

    def __init__(
        self, memberships: Sequence[Collection[Hashable]], strata: Sequence[str] | None = None
    ) -> None:
        self.size = len(memberships)
        self.strata = np.unique(strata or [""] * self.size, return_inverse=True)[1]
        numbers: dict[Hashable, int] = {}
        entries = [
            (numbers.setdefault(cluster, len(numbers)), unit)
            for unit, own in enumerate(memberships)
            for cluster in (sorted(own, key=str) or [("alone", unit)])
        ]
        cluster, unit = np.array(entries).T
        stratum_size = np.bincount(self.strata)[self.strata[unit]]
        _, cell, cell_sizes = np.unique(
            cluster * self.size + self.strata[unit], return_inverse=True, return_counts=True
        )
        left = np.maximum(stratum_size - cell_sizes[cell], 1)
        # Row c, times the residuals, is how far the mean moves when cluster c is left out.
        self.leave_out = sparse.csr_array((stratum_size / left / self.size, (cluster, unit)))
        self.overcount = np.bincount(unit) - 1
        sizes = np.bincount(cluster).astype(float)
        self.count = min(len(numbers), self.size)
        self.effective_count = min(self.count, sizes.sum() ** 2 / (sizes**2).sum())

    def estimate(self, values: np.ndarray, is_share: bool = True) -> Estimate:
        """`values` is (units,) or (seeds, units)."""
        by_seed = np.atleast_2d(values)
        return self._estimate(by_seed.mean(0), [by_seed.mean(1)], is_share)

    def difference(self, first: np.ndarray, second: np.ndarray) -> Estimate:
        """Both are (seeds, units). Units are always paired, and seeds where they can be."""
        if len(first) == len(second):
            return self.estimate(first - second)
        return self._estimate(first.mean(0) - second.mean(0), [first.mean(1), second.mean(1)], True)

    def _estimate(
        self, units: np.ndarray, seed_means: list[np.ndarray], is_share: bool
    ) -> Estimate:
        means = np.bincount(self.strata, units) / np.bincount(self.strata)
        residuals = units - means[self.strata]
        # A unit in k clusters has its own noise counted k times, so k − 1 are taken off again.
        clustered = ((self.leave_out @ residuals) ** 2).sum()
        clustered -= self.overcount @ residuals**2 / self.size**2
        independent = (residuals**2).sum() / (self.size * max(self.size - 1, 1))
        # The last floor keeps a run of identical outcomes from looking certain.
        variance = max(clustered, independent, 1 / self.count**2 if is_share else 1e-12)
        freedom = max(self.effective_count - 1, 1)
        for own in seed_means:
            if (seeds := len(own)) > 1:
                between = own.var(ddof=1) / seeds
                spread = variance**2 / freedom + between**2 / (seeds - 1)
                variance += between
                freedom = variance**2 / spread  # Satterthwaite
        return Estimate(float(units.mean()), float(np.sqrt(variance)), float(freedom))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for having made all of these comparisons."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
