"""What the twins' design promises, checked on the text of the two languages."""

from collections import Counter, defaultdict
from itertools import chain, combinations, pairwise
from math import prod

import pytest

from speechsyntax.twins import grammar
from speechsyntax.twins.grammar import ACROSS, ADJACENT, NEW_POSITION, ORDER, UNHEARD, Cell
from speechsyntax.twins.lexicon import english, words_needed
from speechsyntax.twins.text_learner import TextLearner

CELLS = list(grammar.DESCRIPTIONS)


class Languages:
    def __init__(self, class_size, takes):
        self.lexicon = english(class_size)
        self.by_take = [list(grammar.training_sentences(self.lexicon, t)) for t in range(takes)]
        self.corpora = list(zip(*chain(*self.by_take), strict=True))
        self.heard = set(chain(*self.corpora))
        self.pairs = defaultdict(list)
        for cell, pair in grammar.tested_pairs(self.lexicon):
            self.pairs[cell].append(pair)

    def accuracies(self, learner, cell):
        """When it is trained on the language, and on its twin."""
        found = []
        for score in map(learner, self.corpora):
            margins = [score(good) - score(bad) for good, bad in self.pairs[cell]]
            found.append(sum((m > 0) + (m == 0) / 2 for m in margins) / len(margins))
        return found


@pytest.fixture(scope="module", params=[(8, 1), (10, 2), (16, 6)], ids=str)
def languages(request):
    return Languages(*request.param)


def bigram_learner(corpus):
    counts = Counter(bigram for sentence in corpus for bigram in pairwise(("", *sentence, "")))
    totals = Counter(first for first, _ in counts.elements())
    return lambda sentence: prod(
        (counts[bigram] + 0.1) / (totals[bigram[0]] + 10)
        for bigram in pairwise(("", *sentence, ""))
    )


def test_no_word_is_in_two_classes(languages):
    lexicon = languages.lexicon
    assert len(lexicon.class_of_each()) == len(lexicon.words) == words_needed(len(lexicon.nouns))


def test_each_take_has_the_same_words_as_often_in_both_languages(languages):
    for sentences in languages.by_take:
        language, twin = (Counter(chain(*own)) for own in zip(*sentences, strict=True))
        assert language == twin
        assert set(language) == set(languages.lexicon.words)


def test_the_languages_share_only_the_frame(languages):
    shared = set.intersection(*map(set, languages.corpora))
    assert shared == {own for own in languages.heard if own[0] == languages.lexicon.frame[0]}


def test_no_tested_combination_is_heard_in_any_order_or_sentence(languages):
    together = {frozenset(two) for own in languages.heard for two in combinations(own, 2)}
    for cell in CELLS:
        tested = {frozenset((own[0], own[-1])) for own in chain(*languages.pairs[cell])}
        assert tested and tested.isdisjoint(together)


@pytest.mark.parametrize("rule", [ORDER, ADJACENT, ACROSS])
def test_new_words_are_heard_but_never_where_they_are_tested(languages, rule):
    at_an_edge = {word for own in languages.heard for word in (own[0], own[-1])}
    for sentence in chain(*languages.pairs[Cell(rule, UNHEARD)]):
        assert {sentence[0], sentence[-1]} <= at_an_edge
    for sentence in chain(*languages.pairs[Cell(rule, NEW_POSITION)]):
        new = sentence if rule == ORDER else sentence[:1]
        assert at_an_edge.isdisjoint(new)


def test_the_frame_shows_the_class_of_every_new_word(languages):
    classes, endings = languages.lexicon.class_of_each(), defaultdict(set)
    for _, word, ending in set.intersection(*map(set, languages.corpora)):
        endings[classes[word]].add(ending)
    familiar = ["adjective", "noun, gender 1", "noun, gender 2"]
    assert [endings[f"new {name}"] for name in familiar] == [endings[name] for name in familiar]
    assert sorted(chain(*(endings[name] for name in familiar))) == sorted(
        languages.lexicon.frame[1:]
    )


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_each_word_is_as_often_in_a_right_sentence_as_in_a_wrong_one(languages, cell):
    right, wrong = (Counter(chain(*own)) for own in zip(*languages.pairs[cell], strict=True))
    assert right == wrong
    assert len(set(map(frozenset, languages.pairs[cell]))) == len(languages.pairs[cell])


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_every_slot_has_sixteen_words(cell):
    sentences = [pair.language for pair in Languages(16, 1).pairs[cell]]
    assert {len(set(slot)) for slot in zip(*sentences, strict=True)} == {16}


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_the_text_learner_solves_every_test(languages, cell):
    assert languages.accuracies(lambda corpus: TextLearner(corpus).score, cell) == [1, 0]


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_which_word_follows_which_solves_only_the_positive_control(languages, cell):
    on_language, on_twin = languages.accuracies(bigram_learner, cell)
    assert on_language - on_twin == (1 if cell == Cell(ORDER, UNHEARD) else 0)
