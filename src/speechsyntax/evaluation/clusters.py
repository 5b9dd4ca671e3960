"""The error of a mean over units that are not independent, because they share clusters.

A *factor* is one way to group the units: pairs by their noun, or a GAN's outputs by their noise.
Units that agree in every factor are *repeats*. The variance is that of independent units, repeats
counted once, plus what each factor and the seeds add.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from speechsyntax.evaluation.intervals import Estimate, Part, Scale, summed

Factor = Sequence[frozenset[Hashable]]  # for each unit, its clusters
# A few clusters can look alike by luck, so their factor limits the degrees of freedom to this many
# times its own, however little it seems to add. It is the simulations that ask for this.
FREEDOM_LIMIT = 3
MOST_UNITS = 0.75  # the limit holds for a factor whose clusters have this share of the units
ROUNDING = 1e-13


def factor_of(labels: Iterable[Hashable]) -> Factor:
    """Each unit is in the one cluster that its label names."""
    return [frozenset([label]) for label in labels]


def sample_size(factor: Factor) -> int:
    """Its clusters. A unit that is in none is one of its own."""
    return len(frozenset().union(*factor)) + sum(not clusters for clusters in factor)


class Clusters:
    """Each stratum keeps its share of the mean. `count` becomes `Estimate.clusters`.

    Some clusters are too large for the other units to show what they do. `untested` is the sum of
    their squared shares, and each is assumed to decide all of its units.
    """

    def __init__(
        self,
        factors: Sequence[Factor],
        strata: Sequence[Hashable] | None = None,
        count: int | None = None,
        untested: float = 0,
    ) -> None:
        strata, self._untested = strata or [""] * len(factors[0]), untested
        self._repeat = _numbered(zip(strata, *factors, strict=True))
        first = np.unique(self._repeat, return_index=True)[1]
        self._weights = np.bincount(self._repeat) / len(self._repeat)
        # A stratum with one unit has no spread of its own, so all such are taken together.
        stratum = _numbered(strata)[first]
        self._stratum = _numbered(np.where(np.bincount(stratum)[stratum] > 1, stratum, -1))
        self._shares = self._weights / np.bincount(self._stratum, self._weights)[self._stratum]
        self.units = 1 / float(self._weights @ self._weights)
        self.count = min(count or len(first), len(first))

        self._factors, seen = [], set[tuple[int, ...]]()
        for factor in factors:
            members = defaultdict(list)
            for repeat, unit in enumerate(first):
                for cluster in factor[unit]:
                    members[cluster].append(repeat)
            # Words that always come together are one cluster.
            new = {tuple(units) for units in members.values() if 1 < len(units) < len(first)} - seen
            seen |= new
            if new:
                self._factors.append(
                    _Grouping(sorted(new), self._stratum, self._shares, self._weights)
                )

    def estimate(self, values: np.ndarray, scale: Scale = Scale.SHARE) -> Estimate:
        """`values` is (units,) or (seeds, units)."""
        by_seed = np.atleast_2d(values)
        return self._estimate(by_seed.mean(0), [by_seed.mean(1)], scale)

    def difference(self, first: np.ndarray, second: np.ndarray) -> Estimate:
        """Both are (units,) or (seeds, units). Units are paired, and seeds where they can be."""
        first, second = np.atleast_2d(first, second)
        if len(first) == len(second):
            return self.estimate(first - second, Scale.DIFFERENCE)
        seed_means = [first.mean(1), second.mean(1)]
        return self._estimate(first.mean(0) - second.mean(0), seed_means, Scale.DIFFERENCE)

    def _estimate(self, values: np.ndarray, seed_means: list[np.ndarray], scale: Scale) -> Estimate:
        means = np.bincount(self._repeat, values) / np.bincount(self._repeat)
        centres = np.bincount(self._stratum, self._shares * means)
        residuals = self._weights * (means - centres[self._stratum])
        factors = self._factors if np.abs(residuals).max() > ROUNDING else []

        independent = (residuals**2 / np.maximum(1 - self._shares, 0.5)).sum()
        # As if one more unit had gone the other way, or like outcomes would look certain.
        independent += 1e-12 if scale == Scale.UNBOUNDED else 1 / self.units**2
        # Enlarged as a factor's is, since three seeds often agree by luck.
        seeds = [Part(s.var(ddof=1) / (len(s) - 1), len(s) - 1) for s in seed_means if len(s) > 1]
        added = [Part(f.added_variance(residuals), f.degrees_of_freedom) for f in factors]
        if scale != Scale.UNBOUNDED:
            added.append(Part(self._untested * np.ptp(scale.value) ** 2 / 4, np.inf))
        return Estimate(
            float(values.mean()),
            summed([Part(independent, max(self.units - len(centres), 1)), *added]),
            summed(seeds) if seeds else None,
            scale,
            self.units,
            self.count,
            min((factor.most_freedom for factor in factors), default=np.inf),
            trainings=len(seed_means[0]),
        )


class _Grouping:
    """One factor's clusters. `shares` is each unit's of its stratum; `weights`, of the whole."""

    def __init__(
        self,
        members: list[tuple[int, ...]],
        stratum: np.ndarray,
        shares: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        cluster = np.repeat(np.arange(len(members)), list(map(len, members)))
        unit = np.concatenate(members)
        cell = _numbered(zip(cluster, stratum[unit], strict=True))
        share = np.minimum(np.bincount(cell, shares[unit])[cell], 1)
        # As in the jackknife: a large cluster pulls the mean its way, and so hides its effect.
        # One that fills its stratum cannot be left out, and is the caller's to allow for.
        is_part = share < 1 - 1e-9
        enlarged = is_part / np.where(is_part, 1 - share, 1)
        self._sums = sparse.csr_array((enlarged, (cluster, unit)), (len(members), len(stratum)))
        noise = enlarged**2 * (1 - share) / np.maximum(1 - shares[unit], 0.5)
        self._noise = np.bincount(unit, noise, len(stratum))
        squares = np.bincount(cluster, is_part * weights[unit]) ** 2
        varies = bool(squares.max() > 1e-20)
        effective = squares.sum() ** 2 / (squares @ squares) if varies else 0
        self.degrees_of_freedom = max(effective - 1, 1)
        holds_most = varies and weights[np.unique(unit)].sum() >= MOST_UNITS
        self.most_freedom = FREEDOM_LIMIT * self.degrees_of_freedom if holds_most else np.inf

    def added_variance(self, residuals: np.ndarray) -> float:
        """How much more the clusters differ than their units' own noise would make them."""
        return max(0.0, ((self._sums @ residuals) ** 2).sum() - self._noise @ residuals**2)


def _numbered(labels: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])
