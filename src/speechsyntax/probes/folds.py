"""Parting a phenomenon's pairs, so that a probe is never tested on what it was taught."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.words import Pair, families_of, slots_of

WORDS, SENTENCES, CLIPS = "content words", "sentences", "clips"
# A fold grows until its probe would be taught with less than this share of the pairs.
TAUGHT_SHARE = {WORDS: 1 / 3, SENTENCES: 4 / 5, CLIPS: 4 / 5}
FEWEST_TAUGHT, LEAST_SHARE, MOST_FOLDS = 8, 0.1, 200
SHORTEST_STEM, LONGEST_ENDING = 3, 4
COMMON_PAIRS, COMMON_SHARE = 30, 0.35  # a word in so many pairs cannot be held out


class Fold(NamedTuple):
    taught: np.ndarray  # the design's units
    tested: np.ndarray


@dataclass(frozen=True)
class Folds:
    held_out: str  # WORDS, or else only SENTENCES; or CLIPS, if the sentences are not known
    frame: list[str]  # the words that are in too many pairs to be held out
    folds: list[Fold]


def folds_of(design: Design, phenomenon: str) -> Folds | None:
    """Each pair is tested once. None if the pairs are too few, or too bound together."""
    rows = design.rows[phenomenon]
    pairs = [design.words_of_unit[row] for row in rows]
    sentences = _sentences(design, rows)
    family = families_of(pairs)
    common = _common_words(pairs, family)
    content = [{*good, *bad}.difference(common) for good, bad in pairs]
    content = [held | {family[word] for word in held} for held in content]
    stems = _stems({word for held in content for word in held})
    words = [said | {stems[w] for w in held} for said, held in zip(sentences, content, strict=True)]
    is_transcribed = design.gold.is_transcribed
    tries = {WORDS: words, SENTENCES: sentences} if is_transcribed else {CLIPS: sentences}
    for held_out, marks in tries.items():
        found = disjoint_folds(marks, TAUGHT_SHARE[held_out])
        fewest = max(FEWEST_TAUGHT, LEAST_SHARE * len(rows))
        if found and all(len(fold.taught) >= fewest for fold in found):
            folds = [Fold(rows[taught], rows[tested]) for taught, tested in found]
            return Folds(held_out, common if held_out == WORDS else [], folds)
    return None


def disjoint_folds(marks: Sequence[Collection[Hashable]], taught_share: float) -> list[Fold] | None:
    """No pair that is taught shares a mark with one that is tested."""
    numbers: dict[Hashable, int] = {}
    # Sorted, so that the folds do not depend on the order of a set.
    cells = [
        (row, numbers.setdefault(mark, len(numbers)))
        for row, of_pair in enumerate(marks)
        for mark in sorted(of_pair, key=repr)
    ]
    has = sparse.csr_array((np.ones(len(cells)), tuple(np.transpose(cells))))
    waiting = np.ones(len(marks), bool)
    folds: list[Fold] = []
    while waiting.any():
        if len(folds) == MOST_FOLDS:
            return None
        folds.append(_grown_fold(has, waiting, taught_share * len(marks)))
        waiting[folds[-1].tested] = False
    return folds


def _grown_fold(has: sparse.csr_array, waiting: np.ndarray, fewest_taught: float) -> Fold:
    """Add the waiting pair that takes the fewest from the teaching, while enough remain."""
    holders = has.T.tocsr()
    tested, taught = np.zeros_like(waiting), np.ones_like(waiting)
    while (waiting & ~tested).any():
        costs = np.where(waiting & ~tested, has @ (holders @ taught), np.inf)
        wider = tested | (costs == 0)
        wider[costs.argmin()] = True
        left = has @ (holders @ wider) == 0
        if tested.any() and left.sum() < min(fewest_taught, taught.sum()):
            break
        tested, taught = wider, left
    return Fold(np.flatnonzero(taught), np.flatnonzero(tested))


def _common_words(pairs: Sequence[Pair], family: dict[str, str]) -> list[str]:
    common = set()
    for slot in slots_of(pairs, family):
        holders = Counter(name for held in slot for name in {family[word] for word in held})
        for name, count in holders.items():
            is_large_share = count > COMMON_SHARE * len(pairs) or len(holders) == 2
            if count == len(pairs) or (count >= COMMON_PAIRS and is_large_share):
                common.add(name)
    return [word for word in family if family[word] in common]


def _sentences(design: Design, rows: np.ndarray) -> list[set[Hashable]]:
    """For each unit: its sentences, its clips, its item, and the clusters that the user named."""
    trials = design.gold.trials
    marks: dict[int, set[Hashable]] = {row: set() for row in rows.tolist()}
    for unit, good, bad in zip(design.unit_of_trial, trials.good, trials.bad, strict=True):
        if unit in marks:
            marks[unit] |= {("clip", good), ("clip", bad)}
    for unit, found in marks.items():
        found |= {("sentence", *words) for words in design.words_of_unit[unit] if words}
        found |= {("label", n, x) for n, of in enumerate(design.shared_columns) for x in of[unit]}
    return list(marks.values())


def _stems(words: Collection[str]) -> dict[str, str]:
    """`dogs` goes with `dog`. Joining unrelated words too only makes the folds stricter."""
    stems: dict[str, str] = {}
    for word in sorted(words, key=len):
        shorter = [word[:-cut] for cut in range(1, LONGEST_ENDING + 1)]
        known = [stem for stem in shorter if len(stem) >= SHORTEST_STEM and stem in stems]
        stems[word] = stems[known[-1]] if known else word
    return stems
