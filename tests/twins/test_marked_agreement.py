"""What the marked languages promise, checked on their text."""

from collections import Counter, defaultdict
from itertools import chain, pairwise

import pytest

from speechsyntax.twins import marked
from speechsyntax.twins.grammar import UNHEARD
from speechsyntax.twins.lexicon import english

CELLS = list(marked.WORDS_BETWEEN)


class Languages:
    def __init__(self, class_size, takes):
        self.lexicon = english(class_size)
        self.by_take = [list(marked.training_sentences(self.lexicon, t)) for t in range(takes)]
        self.corpora = list(zip(*chain(*self.by_take), strict=True))
        self.pairs = defaultdict(list)
        for cell, pair in marked.tested_pairs(self.lexicon):
            self.pairs[cell].append(pair)

    def markers(self, sentence):
        return tuple(word for word in sentence if word in marked.markers_in(self.lexicon))

    def stems(self, sentence):
        noun, *_, adjective = marked.sampled_words(sentence, self.lexicon).values()
        return noun, adjective

    def between(self, sentence):
        first, second = map(sentence.index, self.markers(sentence))
        return second - first - 1


@pytest.fixture(scope="module", params=[(8, 1), (10, 2), (16, 6)], ids=str)
def languages(request):
    return Languages(*request.param)


def test_each_take_has_the_same_words_as_often_in_both_languages(languages):
    for sentences in languages.by_take:
        language, twin = (Counter(chain(*side)) for side in zip(*sentences, strict=True))
        assert language == twin


def test_the_markers_alone_tell_the_languages_apart_and_solve_every_test(languages):
    allowed = [set(map(languages.markers, corpus)) for corpus in languages.corpora]
    assert [len(couples) for couples in allowed] == [4, 4] and allowed[0].isdisjoint(allowed[1])
    for pair in chain(*languages.pairs.values()):
        assert [
            languages.markers(s) in couples for s, couples in zip(pair, allowed, strict=True)
        ] == [True, True]
        assert sum(a != b for a, b in zip(*pair, strict=True)) == 1


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_each_test_is_as_new_as_its_name_says(languages, cell):
    heard, tested = list(chain(*languages.corpora)), list(chain(*languages.pairs[cell]))
    (between,) = set(map(languages.between, tested))
    assert between == marked.WORDS_BETWEEN[cell]
    assert (between in map(languages.between, heard)) == (cell.test != marked.NEW_DISTANCE)
    assert set(map(languages.stems, tested)).isdisjoint(map(languages.stems, heard))
    stems, words = set(chain(*map(languages.stems, tested))), set(chain(*heard))
    assert stems.isdisjoint(words) if cell.test == marked.NEW_STEMS else stems <= words


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_each_word_is_as_often_in_a_right_sentence_as_in_a_wrong_one(languages, cell):
    right, wrong = (Counter(chain(*side)) for side in zip(*languages.pairs[cell], strict=True))
    assert right == wrong


@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_every_sampled_place_has_enough_words_for_an_interval(languages, cell):
    rows = [
        marked.sampled_words(pair.language, languages.lexicon) for pair in languages.pairs[cell]
    ]
    assert all(len({row[column] for row in rows}) > 5 for column in rows[0])


def test_which_word_follows_which_differs_only_where_the_markers_touch(languages):
    language, twin = (Counter(chain(*map(pairwise, corpus))) for corpus in languages.corpora)
    touching = {languages.markers(p.language) for p in languages.pairs[marked.cell_at(0, UNHEARD)]}
    assert set(language - twin) == touching
