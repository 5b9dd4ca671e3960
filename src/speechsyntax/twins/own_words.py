"""Choosing the vocabulary, and its files, from a user's folder of word recordings."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.errors import UserError, missing
from speechsyntax.config.schema import SMALLEST_TWIN_CLASS, Twins
from speechsyntax.corpora.inventory import (
    AUDIO_SUFFIXES,
    DUPLICATE,
    Inventory,
    name_of,
    one_of_each,
)
from speechsyntax.io.files import stable_fraction
from speechsyntax.stimuli.words.word_files import LeftOut, is_timit, word_of
from speechsyntax.store.listing import printable
from speechsyntax.twins.lexicon import Lexicon, dealt_out, words_needed

NO_WORD = "not in a folder named by one word"


class OwnWords(NamedTuple):
    lexicon: Lexicon
    files: list[str]
    left_out: LeftOut


def own_words(path: str, twins: Twins) -> OwnWords:
    found = _word_files(path)
    takes = defaultdict(list)
    for file in sorted(found.files):
        takes[word_of(file)].append(file)
    if len(takes) < words_needed(twins.class_size):
        raise UserError(_too_few(path, len(takes), twins.class_size))
    # In alphabetical order, a word's first sound would give its class away.
    shuffled = sorted(takes, key=lambda word: stable_fraction(name_of(word)))
    lexicon = dealt_out(shuffled, twins.class_size)
    found.keep_only([file for word in lexicon.words for file in takes[word]], "word not needed")
    found.leave_out(
        [file for word in lexicon.words for file in takes[word][twins.takes :]],
        "more than twins.takes",
    )
    counts = Counter((name_of(word_of(file)), why) for file, why in found.left_out.items())
    return OwnWords(lexicon, found.files, [(*fate, n) for fate, n in sorted(counts.items())])


def _word_files(path: str) -> Inventory:
    for key, cause in missing("twins.path", path):
        raise UserError(f"{key}: {cause} Correct it, or set it to null for synthetic words.")
    found = Inventory(Path(path), (*AUDIO_SUFFIXES, ".wrd"))
    if is_timit(found.files):
        raise UserError(
            f"{path}: is laid out like TIMIT, and the twins need words that were said alone. "
            "Point twins.path at a folder that holds a folder of recordings for each word."
        )
    found.keep_only([file for file in found.files if _is_word(word_of(file))], NO_WORD)
    found.keep_only(one_of_each(found.files), DUPLICATE)
    return found


def _is_word(name: str) -> bool:
    # Speech Commands keeps its noise in _background_noise_.
    return name.split() == [name] and printable(name) == name and not name.startswith("_")


def _too_few(path: str, count: int, class_size: int) -> str:
    sizes = range(SMALLEST_TWIN_CLASS, class_size, 2)
    fitting = [size for size in sizes if words_needed(size) <= count]
    way_out = (
        f"Record more words, or set twins.class_size to {fitting[-1]}, which widens the intervals."
        if fitting
        else f"The fewest that will do is {words_needed(SMALLEST_TWIN_CLASS)}, with "
        f"twins.class_size: {SMALLEST_TWIN_CLASS}. Record more words, or set twins.path to null "
        "for synthetic ones."
    )
    return (
        f"{path}: has recordings of {count} words, each in a folder named by that one word, and "
        f"the twin languages need {words_needed(class_size)}: six classes of {class_size} words, "
        "and four that show a word's class. A class must be large enough to keep some of its "
        f"combinations unheard, and to give an interval over words. {way_out}"
    )
