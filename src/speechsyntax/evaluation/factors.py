"""What ties pairs together: the words that they share, in any language, or the user's columns."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd
import regex

from speechsyntax.evaluation.clusters import Factor
from speechsyntax.io.tables import refuse_rows
from speechsyntax.settings.errors import UserError, some_of
from speechsyntax.stimuli.gold import Gold

WORD = regex.compile(r"\w+(?:['’]\w+)*")
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
CHARACTER_OR_WORD = regex.compile(rf"(?={UNSPACED})\X|(?:(?!{UNSPACED})\w)+")
LAST_PLACE = 11  # later words share a factor, so that long sentences cost no more
Pair = tuple[list[str], list[str]]  # the words of the grammatical sentence, and of the other


def words_of(sentence: str) -> list[str]:
    """In a script that is written without spaces, characters stand in for words."""
    pattern = WORD if " " in sentence else CHARACTER_OR_WORD
    return pattern.findall(sentence.casefold())


def word_factors(pairs: Sequence[Pair]) -> list[Factor]:
    """A factor for each place in the sentence. A word belongs to the place where it mostly is."""
    family = _families(pairs)
    places: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    held = []
    for pair in pairs:
        own: dict[str, tuple[int, int]] = {}
        for side, sentence in enumerate(pair):
            for place, word in enumerate(sentence):
                own.setdefault(family.get(word, word), (side, min(place, LAST_PLACE)))
        for word, where in own.items():
            places[word][where] += 1
        held.append(own)
    home = {word: min(seen, key=lambda p: (-seen[p], p)) for word, seen in places.items()}
    return [
        [frozenset(word for word in own if home[word] == where) for own in held]
        for where in sorted({(0, 0), *home.values()})
    ]


def clusters_in(factor: Factor) -> int:
    return len(frozenset().union(*factor))


def word_count(pairs: Sequence[Pair], factors: Sequence[Factor]) -> int:
    """The words that vary between pairs, and not within them; or those of the richest place.

    Words that vary within a pair are not added: a liking for `is` would win every pair that has it.
    """
    family = _families(pairs)
    shared = [{family.get(word, word) for word in {*good} & {*bad}} for good, bad in pairs]
    varying = set.union(*shared) - set.intersection(*shared)
    return max(len(varying), *map(clusters_in, factors))


def words_in_every_pair(pairs: Sequence[Pair]) -> list[str]:
    everywhere = set.intersection(*({*good, *bad} for good, bad in pairs))
    return [word for word in dict.fromkeys([*pairs[0][0], *pairs[0][1]]) if word in everywhere]


def _families(pairs: Sequence[Pair]) -> dict[str, str]:
    """Words that replace each other both ways, as `boy` and `boys` do, get one name.

    A liking for one of them helps in one pair and harms in the other, so it cancels.
    """
    swaps = {
        swap
        for good, bad in pairs
        for swap in zip(
            [word for word in good if word not in bad],
            [word for word in bad if word not in good],
            strict=False,
        )
    }
    families: dict[str, set[str]] = {}
    for first, second in swaps:
        if (second, first) in swaps:
            joined = families.get(first, {first}) | families.get(second, {second})
            families |= dict.fromkeys(joined, joined)
    return {word: min(family) for word, family in families.items()}


def column_factors(gold: Gold, columns: Sequence[str], path: Path) -> list[Factor]:
    """For each unit, in order. An empty cell puts its pair in no cluster of that column."""
    names = list(dict.fromkeys(name.strip().lower() for name in columns))
    if absent := [name for name in names if name not in gold.own_columns]:
        raise UserError(
            f"{path}: has no column of your own named '{absent[0]}' to cluster the pairs by. "
            f"It has: {some_of(list(gold.own_columns), 20) or 'none'}. Add it, or name another."
        )
    cells = gold.own_columns[names].apply(lambda column: column.str.casefold())
    is_in_none = (cells == "").all(axis=1)
    trials = gold.trials.set_index("line", drop=False)
    refuse_rows(
        path,
        is_in_none[trials.line] & is_in_none[trials.bad_line].to_numpy(),
        f"the pair has no {' or '.join(names)} to be clustered by. Fill it in.",
    )
    units = [trials.phenomenon, trials.unit]
    return [_by_unit(cells[name], trials, units) for name in names]


def _by_unit(cells: pd.Series, trials: pd.DataFrame, units: list[pd.Series]) -> Factor:
    found: dict[tuple[str, str], set[Hashable]] = defaultdict(set)
    for *unit, good, bad in zip(*units, cells[trials.line], cells[trials.bad_line], strict=True):
        found[tuple(unit)] |= {good, bad} - {""}
    return [frozenset(found[unit]) for unit in sorted(found)]
