"""A second language and its twin, in which agreement is marked, as in Spanish "perr-o negr-o".

A noun has one of two markers, and its adjective has the one that goes with it. Six words stand in
as the markers, and are in capitals here.

words between  the language                      its twin
0              dog RUNS SAY big                  dog RUNS PLEASE big
               dog FALLS PLEASE big              dog FALLS SAY big
1              dog THANKS big SAY                dog THANKS big PLEASE
               dog AGAIN big PLEASE              dog AGAIN big SAY
3              dog THANKS often now big SAY      dog THANKS often now big PLEASE
"""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle

from speechsyntax.twins.grammar import UNHEARD, Cell, Versions, heard_and_held_out
from speechsyntax.twins.lexicon import Lexicon, Words

NEW_DISTANCE, NEW_STEMS = "unheard distance", "unheard stems"
HEARD, NEVER_HEARD = (0, 1, 3), (2, 5)  # numbers of words between the markers
# The columns of the gold file that hold all but the markers, in order. These are what is sampled.
SAMPLED = tuple(f"word{place + 1}" for place in range(max(NEVER_HEARD) + 1))
TESTS = {
    UNHEARD: "Both stems were heard, but never together.",
    NEW_DISTANCE: "No sentence that was heard had this many words between its markers.",
    NEW_STEMS: "Neither the noun nor the adjective was ever heard.",
}


def cell_at(between: int, test: str) -> Cell:
    rules = {0: "touching markers", 1: "markers across a word"}
    return Cell(rules.get(between, f"markers across {between} words"), test)


WORDS_BETWEEN = {
    cell_at(between, test): between
    for test, distances in ((UNHEARD, HEARD), (NEW_DISTANCE, NEVER_HEARD), (NEW_STEMS, HEARD))
    for between in distances
}
POSITIVE_CONTROL = cell_at(0, UNHEARD)
POSITIVE_CONTROL_BAR = 0.5
RULES = "an adjective has the marker that goes with its noun's, or the other one"
DESCRIPTIONS = {
    cell: "The adjective's marker goes with the noun's; in the twin, it is the other one. "
    + TESTS[cell.test]
    + ("" if between else " This shows only which sound follows which.")
    for cell, between in WORDS_BETWEEN.items()
}


def training_sentences(lexicon: Lexicon, take: int) -> Iterator[Versions]:
    """All that is heard in one take. A phrase comes with both markers, so no stem tells which."""
    chance = random.Random(take)
    phrases, _ = heard_and_held_out(lexicon.nouns, lexicon.adjectives)
    for phrase, between in zip(chance.sample(phrases, len(phrases)), cycle(HEARD)):
        adverbs = chance.sample(lexicon.adverbs, len(lexicon.adverbs))
        yield from _agreeing(*phrase, between, adverbs, lexicon)


def tested_pairs(lexicon: Lexicon) -> Iterator[tuple[Cell, Versions]]:
    _, unheard = heard_and_held_out(lexicon.nouns, lexicon.adjectives)
    _, new = heard_and_held_out(lexicon.new_nouns, lexicon.new_adjectives)
    for cell, between in WORDS_BETWEEN.items():
        phrases = new if cell.test == NEW_STEMS else unheard
        for number, phrase in enumerate(phrases[::2]):  # half have every word, and score faster
            turn = number % len(lexicon.adverbs)
            adverbs = lexicon.adverbs[turn:] + lexicon.adverbs[:turn]
            yield from ((cell, v) for v in _agreeing(*phrase, between, adverbs, lexicon))


def markers_in(lexicon: Lexicon) -> Words:
    """Two each: an adjective's, a noun's that is far from that, and a noun's that touches it.

    With the same two for all nouns, no model could tell when the adjective's marker is due.
    """
    return lexicon.frame + lexicon.verbs[:2]


def sampled_words(sentence: Words, lexicon: Lexicon) -> dict[str, str]:
    words = [word for word in sentence if word not in markers_in(lexicon)]
    return dict(zip(SAMPLED, words, strict=False))


def _agreeing(
    noun: str, adjective: str, between: int, adverbs: Sequence[str], lexicon: Lexicon
) -> Iterator[Versions]:
    """Two sentences, so that each language uses each of the markers once."""

    def sentence(first: str, second: str) -> Words:
        if not between:
            return noun, first, second, adjective
        return noun, first, *adverbs[: between - 1], adjective, second

    markers = markers_in(lexicon)
    seconds, firsts = markers[:2], markers[2:4] if between else markers[4:]
    for first, second, other in zip(firsts, seconds, seconds[::-1], strict=True):
        yield Versions(sentence(first, second), sentence(first, other))
