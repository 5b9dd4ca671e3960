"""How shared words tie pairs together, in any language."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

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


def frame_of(pairs: Sequence[Pair]) -> list[str]:
    """The words that stay in their place in every pair, alone or as a family."""
    family = families_of(pairs)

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


def pulls_of(pairs: Sequence[Pair]) -> dict[str, float]:
    """The words that tell many pairs apart, each with the share that a liking for it would win.

    That is the pairs that it would win, less those that it would lose.
    """
    family, leanings = families_of(pairs), defaultdict[str, dict[int, int]](dict)
    for number, pair in enumerate(pairs):
        for word, leaning in _leanings(pair):
            leanings[word][number] = leaning
    common = [word for word, of in leanings.items() if TOO_FEW * len(of) >= len(pairs)]
    # As much as a coin would leave unbalanced is in the error of independent pairs already.
    excess = {word: sum(leanings[word].values()) ** 2 - len(leanings[word]) for word in common}
    pulls = {word: math.sqrt(max(0, excess[word])) / len(pairs) for word in common}
    # A family counts once, by its strongest word. So do words that always come together.
    strongest = {family[word]: word for word in sorted(common, key=pulls.__getitem__)}
    distinct = {tuple(leanings[word]): word for word in strongest.values()}
    return {word: pulls[word] for word in distinct.values()}


def _leanings(pair: Pair) -> Iterator[tuple[str, int]]:
    """1 for a word that only the grammatical sentence has, or has earlier; -1 for the reverse."""
    good, bad = _changed(*pair), _changed(*pair[::-1])
    for word in good | bad:
        yield word, 1 if good.get(word, math.inf) < bad.get(word, math.inf) else -1


def _changed(sentence: list[str], other: list[str]) -> dict[str, int]:
    same = _same_places(sentence, other)
    return {word: place for place, word in enumerate(sentence) if place not in same}


def _same_places(sentence: list[str], other: list[str]) -> set[int]:
    """Where the two have the same word, counting from their starts or from their ends."""
    return {
        place
        for shift in (0, len(other) - len(sentence))
        for place, word in enumerate(sentence)
        if 0 <= place + shift < len(other) and other[place + shift] == word
    }
