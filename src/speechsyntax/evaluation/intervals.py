"""From a mean and its error to an interval and a p-value. docs/statistics.md has the reasons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np
from scipy import special

# So many words, or items, can all go one way by luck: once in 16 times, which is more than 5%.
TOO_FEW = 5


class Scale(Enum):
    """The lowest and the highest value."""

    SHARE = (0.0, 1.0)
    DIFFERENCE = (-1.0, 1.0)  # of two shares
    UNBOUNDED = (-math.inf, math.inf)


class Part(NamedTuple):
    """Of an estimate's variance."""

    variance: float
    degrees_of_freedom: float

    def doubled(self) -> "Part":
        """As it would be with twice the sample."""
        return Part(self.variance / 2, 2 * self.degrees_of_freedom + 1)


def summed(parts: Sequence[Part]) -> Part:
    """With Satterthwaite's degrees of freedom."""
    variance = sum(part.variance for part in parts)
    spread = sum(part.variance**2 / part.degrees_of_freedom for part in parts)
    return Part(variance, variance**2 / spread if spread else sum(f for _, f in parts))


@dataclass(frozen=True)
class Estimate:
    mean: float
    items: Part  # from the choice of words, or whatever else the units share
    seeds: Part | None = None  # None with one seed
    scale: Scale = Scale.SHARE
    units: float = 1e9  # how many differ from each other
    clusters: float = 1e9  # it is never surer than a perfect score on so many would be
    most_freedom: float = math.inf
    trainings: int = 1  # how many seeds it is the mean of

    @property
    def standard_error(self) -> float:
        return math.sqrt(self._whole.variance)

    @property
    def degrees_of_freedom(self) -> float:
        return min(self._whole.degrees_of_freedom, self.most_freedom)

    @property
    def _whole(self) -> Part:
        return summed([self.items, self.seeds]) if self.seeds else self.items

    def is_limited_by_seeds(self, comparisons: int) -> bool:
        """Whether twice the seeds would narrow the interval more than twice the items would."""
        if not self.seeds:
            return False
        more_seeds, more_items = (
            replace(self, seeds=self.seeds.doubled()),
            replace(self, items=self.items.doubled()),
        )
        return more_seeds._half_width(comparisons) < more_items._half_width(comparisons)

    def _half_width(self, comparisons: int) -> float:
        return _quantile(self.degrees_of_freedom, comparisons) * self.standard_error

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """95%, or wider so that all of `comparisons` such intervals hold together (Bonferroni)."""
        half = self._half_width(comparisons)
        candidates = [(self.mean - half, self.mean + half), self._always_reached()]
        if self.scale == Scale.SHARE:
            candidates.append(self._wilson(half / self.standard_error))
        lows, highs = zip(*candidates, strict=True)
        return max(self.scale.value[0], min(lows)), min(self.scale.value[1], max(highs))

    def row(self, comparisons: int = 1) -> tuple[float, float, float]:
        """The mean, low and high, as every table has them."""
        return self.mean, *self.interval(comparisons)

    def p_value(self, null: float) -> float:
        if self.is_out_of_reach(null, 1 if self.mean >= null else -1):
            return 1.0
        statistic = abs(self.mean - null) / self._error_at(null)
        return 2 * float(special.stdtr(self.degrees_of_freedom, -statistic))

    def smallest_effect(self, null: float, direction: int, comparisons: int = 1) -> float:
        """How far from `null` the mean had to lie for the interval to leave it out."""
        effect = _quantile(self.degrees_of_freedom, comparisons) * self._error_at(null)
        lowest, highest = self.scale.value
        is_possible = effect < (highest - null if direction > 0 else null - lowest)
        return effect if is_possible and not self.is_out_of_reach(null, direction) else math.inf

    def _wilson(self, t: float) -> tuple[float, float]:
        """Wilson's interval. It reaches further towards 0.5, where outcomes vary more."""
        pull = t**2 / self._effective_sample_size()
        middle = (self.mean + pull / 2) / (1 + pull)
        half = math.sqrt(pull * self.mean * (1 - self.mean) + pull**2 / 4) / (1 + pull)
        return middle - half, middle + half

    def _effective_sample_size(self) -> float:
        share = (self.mean * self.units + 1) / (self.units + 2)
        return share * (1 - share) / self.standard_error**2

    def _error_at(self, null: float) -> float:
        if self.scale != Scale.SHARE:
            return self.standard_error
        wilsons = math.sqrt(null * (1 - null) / self._effective_sample_size())
        return max(self.standard_error, wilsons)

    def _always_reached(self) -> tuple[float, float]:
        """The lower limit of a perfect score, and the upper limit of the worst one."""
        if self.scale == Scale.UNBOUNDED:
            return math.inf, -math.inf
        lowest, highest = self.scale.value
        if self.clusters <= TOO_FEW:
            return lowest, highest
        slack = (highest - lowest) * (1 - 0.025 ** (1 / self.clusters))  # Clopper and Pearson's
        return highest - slack, lowest + slack

    def is_out_of_reach(self, null: float, direction: int) -> bool:
        """Whether the clusters are so few that even a perfect score would leave `null` open."""
        low, high = self._always_reached()
        return low <= null if direction > 0 else high >= null


def sharing_seed_variance(estimates: Sequence[Estimate]) -> list[Estimate]:
    """Pools the seeds' variance over separate trainings of one learner.

    They all show how far a seed moves it, and three seeds alone do not. An estimate that varies
    more than the rest keeps its own variance.
    """
    parts = [found.seeds for found in estimates if found.seeds]
    if not parts:
        return list(estimates)
    mean, freedom = np.mean([part.variance for part in parts]), sum(f for _, f in parts)
    return [
        replace(found, seeds=Part(max(found.seeds.variance, float(mean)), freedom))
        if found.seeds
        else found
        for found in estimates
    ]


def _quantile(degrees_of_freedom: float, comparisons: int) -> float:
    return float(special.stdtrit(degrees_of_freedom, 1 - 0.025 / comparisons))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for having made all of these comparisons."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
