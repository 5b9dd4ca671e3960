"""What a set of pairs is a sample of: its words, and the columns that group its pairs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.evaluation import words
from speechsyntax.evaluation.clusters import Clusters, Factor, sample_size
from speechsyntax.evaluation.intervals import TOO_FEW
from speechsyntax.evaluation.words import Pair, Slot
from speechsyntax.io.tables import refuse_rows
from speechsyntax.stimuli.gold import ITEM, Gold

WAY_OUT = (
    "If that is not what you sampled, give your table a column for each thing that is, "
    "and name those columns with --clusters or benchmark.clusters"
)
COMMON_SHARE = 1 / 3  # of the pairs. A word in more is named, as it may widen the interval


class Sample:
    """One phenomenon's units. `pairs` is empty where their words are unknown.

    Columns that the user has named take the place of the words as clusters. A word that alone
    gives the answer away still counts, as that is no matter of sampling.
    """

    def __init__(
        self, size: int, pairs: Sequence[Pair], columns: Mapping[str, Factor], are_named: bool
    ) -> None:
        self.size, self.columns = size, columns
        family = words.families_of(pairs)
        self.frame = words.frame_of(pairs, family) if pairs else []
        self.pairs = [] if are_named else [words.without(self.frame, pair) for pair in pairs]
        self._pulls = self._giveaways = words.pulls_of(pairs, family, words.for_words)
        if not are_named:
            self._pulls = words.pulls_of(pairs, family, words.for_words_and_places)
        self._slots, factors = _word_factors(self.pairs)
        count = _smallest(size, [*self._slots, *columns.values()])
        by_pulls = min(1, sum(pull**2 for pull in self._pulls.values()))
        self.untested = max(by_pulls, 1 / count if count <= TOO_FEW else 0)
        self.clusters = Clusters([*factors, *columns.values()], None, count, self.untested)

    @cached_property
    def caveat(self) -> str:
        """What widens the interval, if it is a few words or items."""
        if self.size <= TOO_FEW:  # that needs no explaining
            return ""
        if giveaways := _strong(self._giveaways):
            return (
                f"A mere liking or dislike for {giveaways} would decide many of these pairs. Use "
                "more such words, or let each be wrong as often as right"
            )
        cause = next(self._causes(), "")
        return f"{cause}. {WAY_OUT}" if cause else ""

    def _causes(self) -> Iterator[str]:
        if pulling := _strong(self._pulls):
            yield f"A mere liking for {pulling} in one place would decide many of these pairs"
        for slot in self._slots:
            if sample_size(slot) <= TOO_FEW:
                few = quoted(sorted(frozenset().union(*slot)))
                yield f"Too few words fill one place to show what others would do: {few}"
        for name, column in self.columns.items():
            if sample_size(column) <= TOO_FEW:
                yield f"The column {name} has too few values to show what others would do"
        holders = Counter(word for slot in self._slots for held in slot for word in held)
        if common := sorted(w for w, count in holders.items() if count > COMMON_SHARE * self.size):
            yield f"Many of these pairs share {quoted(common)}, and so count as less evidence"


def pooled(samples: Sequence[Sample]) -> Clusters:
    """The units of all, in turn. Each phenomenon keeps its own frame, and its share of the mean."""
    size = sum(sample.size for sample in samples)
    slots, factors = _word_factors([pair for sample in samples for pair in sample.pairs])
    columns = [
        [labels for sample in samples for labels in sample.columns[name]]
        for name in samples[0].columns
    ]
    return Clusters(
        [*factors, *columns],
        [number for number, sample in enumerate(samples) for _ in range(sample.size)],
        _smallest(size, [*slots, *columns]),
        sum((sample.size / size) ** 2 * sample.untested for sample in samples),
    )


def quoted(names: Iterable[object], most: int = 12) -> str:
    return some_of([f"“{name}”" for name in names], most)


def _strong(pulls: Mapping[str, float]) -> str:
    return quoted(sorted(word for word, pull in pulls.items() if pull > 1 / (2 * TOO_FEW)))


def _word_factors(pairs: Sequence[Pair]) -> tuple[list[Slot], list[Factor]]:
    """For each place: its words, which are counted, and their families, which are the clusters."""
    family = words.families_of(pairs)
    slots = words.slots_of(pairs, family)
    if pairs and not slots:  # they are all frame, so one pair and its repeats
        return [], [[frozenset()] * len(pairs)]
    return slots, [[frozenset(map(family.get, held)) for held in slot] for slot in slots]


def _smallest(size: int, factors: Sequence[Factor]) -> int:
    return min([size, *map(sample_size, factors)])


def column_factors(gold: Gold, columns: Sequence[str], path: Path) -> dict[str, Factor]:
    """For each unit, in order. An empty cell puts its pair in no cluster of that column."""
    names = list(dict.fromkeys(name.strip().lower() for name in columns))
    if absent := [name for name in names if name not in gold.own_columns]:
        raise UserError(
            f"{path}: has no column of your own named '{absent[0]}' to cluster the pairs by. "
            f"It has: {some_of(list(gold.own_columns), 20) or 'none'}. Add it, or name another."
        )
    cells = gold.own_columns[names].apply(_tidied)
    is_in_none = (cells == "").all(axis=1)
    trials = gold.trials.set_index("line", drop=False)
    refuse_rows(
        path,
        is_in_none[trials.line] & is_in_none[trials.bad_line].to_numpy(),
        f"the pair has no {' or '.join(names)} to be clustered by. Fill it in.",
    )
    for name in names:
        good = cells[name][trials.line]
        refuse_rows(
            path,
            good.groupby([trials.phenomenon, trials["id"]]).transform("nunique") > 1,
            f"{name} differs between this pair's voices. Voices are averaged, and not resampled, "
            "so it cannot cluster the pairs. Name another column; voices.csv shows each voice.",
        )
    return {name: _by_unit(cells[name], trials) for name in names}


def item_factors(gold: Gold) -> dict[str, Factor]:
    """One if a column `item` ties some pairs together, and otherwise none."""
    if ITEM not in gold.own_columns:
        return {}
    factor = _by_unit(_tidied(gold.own_columns[ITEM]), gold.trials)
    holders = Counter(item for items in factor for item in items)
    shared = [frozenset(item for item in items if holders[item] > 1) for items in factor]
    return {ITEM: shared} if any(shared) else {}


def _tidied(cells: pd.Series) -> pd.Series:
    return cells.str.casefold().str.split().str.join(" ")


def _by_unit(cells: pd.Series, trials: pd.DataFrame) -> Factor:
    units = [trials.phenomenon, trials.unit]
    found: dict[tuple[str, str], set[Hashable]] = defaultdict(set)
    for *unit, good, bad in zip(*units, cells[trials.line], cells[trials.bad_line], strict=True):
        found[tuple(unit)] |= {good, bad} - {""}
    return [frozenset(found[unit]) for unit in sorted(found)]
