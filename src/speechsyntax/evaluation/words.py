"""How shared words tie pairs together, in any language."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from speechsyntax.evaluation.intervals import TOO_FEW

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTERS = rf"(?:(?!{UNSPACED})\w)+"
WORD = regex.compile(rf"(?={UNSPACED})\X|{LETTERS}(?:['’]{LETTERS})*")
LAST_PLACE = 11  # later words share a slot, so that long sentences cost no more
LARGEST_FAMILY = 6  # a paradigm. More words than that, replacing each other, are a sample
BLANK = ""  # where a word of the frame stood
Pair = tuple[list[str], list[str]]  # the words of the grammatical sentence, and of the other
Place = tuple[int, int]  # which of the two sentences, and how far into it
Slot = list[frozenset[str]]  # for each pair, the words that it has in one place


class Liking(NamedTuple):
    """What a model that knows no syntax may prefer."""

    word: str
    where: int | str = "anywhere"


Leanings = Callable[[Pair], Iterator[tuple[Liking, int]]]  # whether each helps in a pair, or harms


def words_of(sentence: str) -> list[str]:
    """In a script that is written without spaces, characters stand in for words."""
    return WORD.findall(sentence.casefold())


def families_of(pairs: Sequence[Pair]) -> dict[str, str]:
    """Each word's family. Words that replace each other both ways, as `boy` and `boys` do, are one.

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
    families = {word: {word} for good, bad in pairs for word in (*good, *bad)}
    for first, second in swaps:
        if (second, first) in swaps and second not in families[first]:
            joined = families[first] | families[second]
            families |= dict.fromkeys(joined, joined)
    return {
        word: min(members) if len(members) <= LARGEST_FAMILY else word
        for word, members in families.items()
    }


def frame_of(pairs: Sequence[Pair], family: dict[str, str]) -> list[str]:
    """The words that stay in their place in every pair, alone or as a family."""

    def staying(pair: Pair) -> set[str]:
        good, bad = ([family[word] for word in sentence] for sentence in pair)
        return {good[place] for place in _same_places(good, bad)}

    frame = set.intersection(*map(staying, pairs))
    return [word for word in family if family[word] in frame]


def without(frame: Sequence[str], pair: Pair) -> Pair:
    good, bad = ([BLANK if word in frame else word for word in sentence] for sentence in pair)
    return good, bad


def slots_of(pairs: Sequence[Pair], family: dict[str, str]) -> list[Slot]:
    """One for each place. A family belongs to the place where it mostly is."""
    places: dict[str, Counter[Place]] = defaultdict(Counter)
    for pair in pairs:
        first: dict[str, Place] = {}
        for side, sentence in enumerate(pair):
            for place, word in enumerate(sentence):
                first.setdefault(family[word], (side, min(place, LAST_PLACE)))
        for name in first.keys() - {BLANK}:
            places[name][first[name]] += 1
    usual = {name: max(sorted(seen), key=seen.__getitem__) for name, seen in places.items()}
    place_of = {word: usual.get(name) for word, name in family.items()}
    return [
        [frozenset(word for word in good + bad if place_of[word] == slot) for good, bad in pairs]
        for slot in sorted(set(usual.values()))
    ]


def pulls_of(
    pairs: Sequence[Pair], family: dict[str, str], leanings_in: Leanings
) -> dict[str, float]:
    """The words that tell many pairs apart, each with the share that a liking for it would gain.

    That is the pairs that it would win, less those that it would lose.
    """
    leanings = defaultdict[Liking, dict[int, int]](dict)
    for number, pair in enumerate(pairs):
        for liking, leaning in leanings_in(pair):
            leanings[liking][number] = leaning
    pulls = {
        # As much as a coin would leave unbalanced is in the error of independent pairs already.
        liking: math.sqrt(max(0, sum(by_pair.values()) ** 2 - len(by_pair))) / len(pairs)
        for liking, by_pair in leanings.items()
        if TOO_FEW * len(by_pair) >= len(pairs)
    }
    # A family counts once, by its strongest pull. So do words that always come together.
    strongest = {family[liking.word]: liking for liking in sorted(pulls, key=pulls.__getitem__)}
    distinct = {tuple(leanings[liking]): liking for liking in strongest.values()}
    return {liking.word: pulls[liking] for liking in distinct.values()}


def for_words(pair: Pair) -> Iterator[tuple[Liking, int]]:
    """1 for a word that the grammatical sentence has more often, and -1 for the reverse."""
    good, bad = map(Counter, pair)
    yield from ((Liking(word), 1) for word in good - bad)
    yield from ((Liking(word), -1) for word in bad - good)


def for_words_and_places(pair: Pair) -> Iterator[tuple[Liking, int]]:
    """Also for a word in one place, and for a word that comes earlier."""
    yield from for_words(pair)
    good, bad = _changed(*pair), _changed(*pair[::-1])
    yield from ((Liking(word, place), 1) for word, place in good.items())
    yield from ((Liking(word, place), -1) for word, place in bad.items())
    for word in filter(bad.__contains__, good):
        yield Liking(word, "earlier"), 1 if good[word] < bad[word] else -1


def _changed(sentence: list[str], other: list[str]) -> dict[str, int]:
    same = _same_places(sentence, other)
    return {word: place for place, word in enumerate(sentence) if place not in same}


def _same_places(sentence: list[str], other: list[str]) -> set[int]:
    """Where the two have the same word, counting from their starts or from their ends.

    To open one sentence and not the other is to move, however the ends agree.
    """
    shift = len(other) - len(sentence)
    from_start = {
        place for place, word in enumerate(sentence) if other[place : place + 1] == [word]
    }
    later = range(max(1, 1 - shift), len(sentence))
    return from_start | {place for place in later if sentence[place] == other[place + shift]}
