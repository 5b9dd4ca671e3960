"""The sentences of a language and of its twin, and the pairs that both are tested on.

                         the language      its twin
word order               big mouse         mouse big
adjacent agreement       dog eats          dog rolls
                         cup rolls         cup eats
agreement across a word  dog often eats    dog often rolls
                         cup often rolls   cup often eats
the frame, in both       say dog please, say cup thanks, say big again
"""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import NamedTuple, TypeVar

from speechsyntax.twins.lexicon import Lexicon, Words

ORDER, ADJACENT, ACROSS = "word order", "adjacent agreement", "agreement across a word"
UNHEARD, NEW_POSITION = "unheard combinations", "new position"
T = TypeVar("T")
Couple = tuple[str, str]  # a word of each gender
HELD_OUT_SHARE = 3 / 8  # of each word's possible partners


class Cell(NamedTuple):
    rule: str
    test: str

    @property
    def phenomenon(self) -> str:
        """Its name in the gold file."""
        return f"{self.rule} {self.test}".replace(" ", "_")


POSITIVE_CONTROL = Cell(ORDER, UNHEARD)
POSITIVE_CONTROL_BAR = 0.3
RULES = "adjectives come before or after nouns, and a verb has its noun's gender or the other one"
DESCRIPTIONS = {
    Cell(ORDER, UNHEARD): (
        "The adjective comes before its noun; in the twin, after it. Both words were heard in "
        "such phrases, but never together."
    ),
    Cell(ORDER, NEW_POSITION): (
        "The same order, with an adjective and a noun that were heard only in the middle of "
        "another kind of sentence, whose last word shows their class."
    ),
    Cell(ADJACENT, UNHEARD): (
        "The verb has the gender of the noun just before it; in the twin, the other gender. "
        "The noun was heard with other verbs, but with neither of these."
    ),
    Cell(ADJACENT, NEW_POSITION): (
        "The same agreement, with a noun that was never heard with a verb. Another kind of "
        "sentence shows its gender."
    ),
    Cell(ACROSS, UNHEARD): (
        "The verb agrees with the noun across an adverb, which tells nothing of gender. The "
        "noun was heard with other verbs, but with neither of these."
    ),
    Cell(ACROSS, NEW_POSITION): (
        "The same agreement across an adverb, with a noun that was never heard with a verb. "
        "Another kind of sentence shows its gender."
    ),
}


class Versions(NamedTuple):
    """One sentence, as each language says it."""

    language: Words
    twin: Words


def training_sentences(lexicon: Lexicon, take: int) -> Iterator[Versions]:
    """All that is heard in one take. Only the adverbs differ from take to take."""
    chance = random.Random(take)
    phrases, _ = heard_and_held_out(lexicon.adjectives, lexicon.nouns)
    clauses, _ = heard_and_held_out(_couples(lexicon.nouns), _couples(lexicon.verbs))
    adverbs = cycle(chance.sample(lexicon.adverbs, len(lexicon.adverbs)))
    for adjective, noun in phrases:
        yield _ordered(adjective, noun)
    for nouns, verbs in chance.sample(clauses, len(clauses)):
        yield from _agreeing(nouns, verbs)
        yield from _agreeing(nouns, verbs, next(adverbs))
    for sentence in _frames(lexicon):
        yield Versions(sentence, sentence)


def tested_pairs(lexicon: Lexicon) -> Iterator[tuple[Cell, Versions]]:
    verb_couples = _couples(lexicon.verbs)
    _, unheard_phrases = heard_and_held_out(lexicon.adjectives, lexicon.nouns)
    _, unheard_clauses = heard_and_held_out(_couples(lexicon.nouns), verb_couples)
    # Both words are new, or the place of the familiar one would give the order away.
    new_phrases = list(product(lexicon.new_adjectives, lexicon.new_nouns))
    new_clauses = list(product(_couples(lexicon.new_nouns), verb_couples))

    for test, phrases, clauses in (
        (UNHEARD, unheard_phrases, unheard_clauses),
        (NEW_POSITION, new_phrases, new_clauses),
    ):
        for adjective, noun in phrases:
            yield Cell(ORDER, test), _ordered(adjective, noun)
        # Shuffled, so that no adverb keeps to one verb.
        adverbs = [lexicon.adverbs[place % len(lexicon.adverbs)] for place in range(len(clauses))]
        random.Random(0).shuffle(adverbs)
        for (nouns, verbs), adverb in zip(clauses, adverbs, strict=True):
            yield from ((Cell(ADJACENT, test), pair) for pair in _agreeing(nouns, verbs))
            yield from ((Cell(ACROSS, test), pair) for pair in _agreeing(nouns, verbs, adverb))


def _ordered(adjective: str, noun: str) -> Versions:
    return Versions((adjective, noun), (noun, adjective))


def _agreeing(nouns: Couple, verbs: Couple, *between: str) -> Iterator[Versions]:
    """Two sentences, so that each language uses each of the words once."""
    for noun, verb, other_verb in zip(nouns, verbs, reversed(verbs), strict=True):
        yield Versions((noun, *between, verb), (noun, *between, other_verb))


def _frames(lexicon: Lexicon) -> Iterator[Words]:
    """The word stands in the middle, where no test puts it, and the last word shows its class."""
    opening, *after_noun, after_adjective = lexicon.frame
    for nouns in _couples(lexicon.nouns + lexicon.new_nouns):
        for noun, closing in zip(nouns, after_noun, strict=True):
            yield opening, noun, closing
    for adjective in lexicon.adjectives + lexicon.new_adjectives:
        yield opening, adjective, after_adjective


def _couples(words: Words) -> list[Couple]:
    return list(zip(words[::2], words[1::2], strict=True))


def heard_and_held_out(
    firsts: Sequence[T], seconds: Sequence[T]
) -> tuple[list[tuple[T, T]], list[tuple[T, T]]]:
    """A diagonal band of the table of combinations is held out, so every word loses as many."""
    heard: list[tuple[T, T]] = []
    held_out: list[tuple[T, T]] = []
    band = int(HELD_OUT_SHARE * len(seconds))
    for (row, first), (column, second) in product(enumerate(firsts), enumerate(seconds)):
        (held_out if (column - row) % len(seconds) < band else heard).append((first, second))
    return heard, held_out
