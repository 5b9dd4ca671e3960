"""The error of a mean over units that are not independent, because they share clusters.

A *factor* is one way to group the units: pairs by their noun, or a GAN's outputs by their noise.
Units that agree in every factor are *repeats*. The variance is that of independent units, repeats
counted once, plus what each factor and the seeds add.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from speechsyntax.evaluation.intervals import Estimate, Part, Scale, summed

Factor = Sequence[frozenset[Hashable]]  # for each unit, its clusters
# A few clusters can look alike by luck, so their factor limits the degrees of freedom to this many
# times its own, however little it seems to add. It is the simulations that ask for this.
FREEDOM_LIMIT = 3
ROUNDING = 1e-13


def factor_of(labels: Iterable[Hashable]) -> Factor:
    """Each unit is in the one cluster that its label names."""
    return [frozenset([label]) for label in labels]


class Clusters:
    """Each stratum keeps its share of the mean. `count` becomes `Estimate.clusters`."""

    def __init__(
        self,
        factors: Sequence[Factor],
        strata: Sequence[Hashable] | None = None,
        count: int | None = None,
    ) -> None:
        self._given = factors, strata or [""] * len(factors[0])
        self._repeat = _numbered(zip(self._given[1], *factors, strict=True))
        first = np.unique(self._repeat, return_index=True)[1]
        self._weights = np.bincount(self._repeat) / len(self._repeat)
        # A stratum with one unit has no spread of its own, so all such are taken together.
        stratum = _numbered(self._given[1])[first]
        self._stratum = _numbered(np.where(np.bincount(stratum)[stratum] > 1, stratum, -1))
        self._shares = self._weights / np.bincount(self._stratum, self._weights)[self._stratum]
        self.units = 1 / float(self._weights @ self._weights)
        self.count = min(count or len(first), len(first))

        self._factors, seen = {}, set[tuple[int, ...]]()
        for number, factor in enumerate(factors):
            members = defaultdict(list)
            for repeat, unit in enumerate(first):
                for cluster in factor[unit]:
                    members[cluster].append(repeat)
            # Words that always come together are one cluster.
            new = {tuple(own) for own in members.values() if 1 < len(own) < len(first)} - seen
            seen |= new
            if new:
                self._factors[number] = _Grouping(
                    sorted(new), self._stratum, self._shares, self._weights
                )
        self._without: dict[int, Clusters] = {}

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
        factors = self._factors if np.abs(residuals).max() > ROUNDING else {}
        for number, factor in factors.items():
            if factor.makes_no_difference(residuals):
                fewer = self._lacking(number)._estimate(values, seed_means, scale)
                return replace(fewer, clusters=self.count)

        independent = (residuals**2 / np.maximum(1 - self._shares, 0.5)).sum()
        # As if one more unit had gone the other way, or like outcomes would look certain.
        independent += 1e-12 if scale == Scale.UNBOUNDED else 1 / self.units**2
        # Enlarged as a factor's is, since three seeds often agree by luck.
        seeds = [Part(s.var(ddof=1) / (len(s) - 1), len(s) - 1) for s in seed_means if len(s) > 1]
        added = [Part(f.added_variance(residuals), f.degrees_of_freedom) for f in factors.values()]
        return Estimate(
            float(values.mean()),
            summed([Part(independent, max(self.units - len(centres), 1)), *added]),
            summed(seeds) if seeds else None,
            scale,
            self.units,
            self.count,
            min((factor.most_freedom for factor in factors.values()), default=np.inf),
        )

    def _lacking(self, factor: int) -> "Clusters":
        """Clusters that all have the same mean count as one: adding them widens nothing."""
        if factor not in self._without:
            factors, strata = self._given
            others = [own for number, own in enumerate(factors) if number != factor]
            self._without[factor] = Clusters(others, strata)
        return self._without[factor]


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
        # A word in most pairs, such as an article, weighs as much as the pairs that lack it.
        counted = np.minimum(1, (1 - share) / share)
        # As in the jackknife: a large cluster pulls the mean its way, and so hides its effect.
        enlarged = 1 / np.maximum(share, 1 - share)
        self._sums = sparse.csr_array((enlarged, (cluster, unit)), (len(members), len(stratum)))
        noise = enlarged**2 * (1 - share) / np.maximum(1 - shares[unit], 0.5)
        self._noise = np.bincount(unit, noise, len(stratum))
        squares = np.bincount(cluster, counted * weights[unit]) ** 2
        varies = bool(squares.max() > 1e-20)
        effective = squares.sum() ** 2 / (squares @ squares) if varies else 0
        self.degrees_of_freedom = max(effective - 1, 1)
        self._holds_all = varies and len(set(unit.tolist())) == len(stratum)
        self.most_freedom = FREEDOM_LIMIT * (len(members) - 1) if self._holds_all else np.inf

    def makes_no_difference(self, residuals: np.ndarray) -> bool:
        return self._holds_all and np.abs(self._sums @ residuals).max() < ROUNDING

    def added_variance(self, residuals: np.ndarray) -> float:
        """How much more the clusters differ than their units' own noise would make them."""
        return max(0.0, ((self._sums @ residuals) ** 2).sum() - self._noise @ residuals**2)


def _numbered(labels: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])
