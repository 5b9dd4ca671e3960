"""How shared words tie pairs together, in any language."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from speechsyntax.evaluation.clusters import Factor

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTERS = rf"(?:(?!{UNSPACED})\w)+"
WORD = regex.compile(rf"(?={UNSPACED})\X|{LETTERS}(?:['’]{LETTERS})*")
LAST_PLACE = 11  # later words share a factor, so that long sentences cost no more
LARGEST_FAMILY = 6  # a paradigm. More words than that, replacing each other, are a sample
# Whoever builds this many pairs on one word, and so large a share of them, means it as the frame.
FRAME_PAIRS, FRAME_SHARE = 30, 0.35
Pair = tuple[list[str], list[str]]  # the words of the grammatical sentence, and of the other
Place = tuple[int, int]  # which of the two sentences, and how far into it


def words_of(sentence: str) -> list[str]:
    """In a script that is written without spaces, characters stand in for words."""
    return WORD.findall(sentence.casefold())


class Words:
    """`factors` has one for each place. `frame` lists the words that are taken as given.

    `content` has each pair's other words, with the names of their families.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        family = _families(pairs)
        holders: dict[str, list[int]] = defaultdict(list)
        places: dict[str, Counter[Place]] = defaultdict(Counter)
        shared = set()
        for number, pair in enumerate(pairs):
            good, bad = pair
            shared |= {family.get(word, word) for word in {*good} & {*bad}}
            for word, place in _first_places(pair, family).items():
                holders[word].append(number)
                places[word][place] += 1
        by_place = defaultdict(list)
        for word, seen in places.items():  # a word belongs to the place where it mostly is
            by_place[min(seen, key=lambda place: (-seen[place], place))].append(word)

        frame = {
            word
            for words in by_place.values()
            for word in words
            if _is_frame(len(holders[word]), len(pairs), len(words))
        }
        spelled = dict.fromkeys(word for good, bad in pairs for word in (*good, *bad))
        self.frame = [word for word in spelled if family.get(word, word) in frame]
        content = [{*good, *bad}.difference(self.frame) for good, bad in pairs]
        self.content = [own | {family.get(word, word) for word in own} for own in content]
        sampled = [[w for w in by_place[place] if w not in frame] for place in sorted(by_place)]
        self.factors = [_factor(words, holders, len(pairs)) for words in sampled or [[]]]
        # Words that vary within a pair are not added up: a liking for `is` wins every such pair.
        distinct = {tuple(holders[word]) for word in shared - frame}
        self.count = max(1, len(distinct), *map(len, sampled))


def _first_places(pair: Pair, family: dict[str, str]) -> dict[str, Place]:
    found: dict[str, Place] = {}
    for side, sentence in enumerate(pair):
        for place, word in enumerate(sentence):
            found.setdefault(family.get(word, word), (side, min(place, LAST_PLACE)))
    return found


def _is_frame(holders: int, pairs: int, words_in_its_place: int) -> bool:
    is_common = holders > FRAME_SHARE * pairs or words_in_its_place == 2
    return holders == pairs or (holders >= FRAME_PAIRS and is_common)


def _factor(words: list[str], holders: dict[str, list[int]], pairs: int) -> Factor:
    held: list[list[str]] = [[] for _ in range(pairs)]
    for word in words:
        for number in holders[word]:
            held[number].append(word)
    return list(map(frozenset, held))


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
        if (second, first) in swaps and second not in families.get(first, ()):
            joined = families.get(first, {first}) | families.get(second, {second})
            families |= dict.fromkeys(joined, joined)
    return {word: min(own) for word, own in families.items() if len(own) <= LARGEST_FAMILY}
