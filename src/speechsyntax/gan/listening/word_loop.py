"""The likeliest sequence of a few known words, in a recogniser's guesses at letters (Viterbi)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

BETWEEN_WORDS = 0  # the state


class Heard(NamedTuple):
    word: str
    # For each of its letters, how much less likely it is than the recogniser's own spelling of
    # that stretch, as a natural logarithm.
    misfit: float


class WordLoop:
    """CTC's states for each word's letters, joined so that any word may follow any."""

    def __init__(self, spellings: Mapping[str, Sequence[int]], blank: int, space: int) -> None:
        self.spellings, self.pauses = spellings, [blank, space]
        self.labels, self.first_states = [blank], {}
        self.last_states = [BETWEEN_WORDS]
        steps: list[tuple[int, int]] = []
        for word, letters in spellings.items():
            first = len(self.labels)
            self.first_states[first] = word
            self.labels += [label for letter in letters for label in (letter, blank)][:-1]
            last = len(self.labels) - 1
            steps += pairwise([BETWEEN_WORDS, *range(first, last + 1), BETWEEN_WORDS])
            # Only a doubled letter needs a blank inside it.
            steps += [
                (state, state + 2)
                for state in range(first, last, 2)
                if self.labels[state] != self.labels[state + 2]
            ]
            self.last_states.append(last)
        self.moves = np.where(np.eye(len(self.labels), dtype=bool), 0, -np.inf)
        self.moves[*zip(*steps, strict=True)] = 0

    def decode(self, log_probabilities: np.ndarray) -> list[Heard]:
        """`log_probabilities` is (frames, labels)."""
        relative = log_probabilities - log_probabilities.max(1, keepdims=True)
        scores = relative[:, self.labels]
        scores[:, BETWEEN_WORDS] = relative[:, self.pauses].max(1)
        path = self._best_path(scores)
        entered = zip([BETWEEN_WORDS, *path], path, strict=False)
        starts = [at for at, (a, b) in enumerate(entered) if a != b and b in self.first_states]
        # A word answers for all up to the next, so that babble beside it counts against it.
        stretches = np.split(scores[np.arange(len(path)), path], starts[1:])
        words = [self.first_states[path[at]] for at in starts]
        return [
            Heard(word, -float(stretch.sum()) / len(self.spellings[word]))
            for word, stretch in zip(words, stretches, strict=False)
        ]

    def _best_path(self, scores: np.ndarray) -> list[int]:
        best = np.where(np.arange(len(self.labels)) == BETWEEN_WORDS, 0, -np.inf)
        came_from = []
        for frame in scores:
            options = best[:, None] + self.moves
            came_from.append(options.argmax(0))
            best = options.max(0) + frame
        path = [max(self.last_states, key=best.__getitem__)]
        for previous in came_from[:0:-1]:
            path.append(int(previous[path[-1]]))
        return path[::-1]
