"""A simple learner of text, which judges a sentence by analogy with those that it has read.

Two words are alike if they fill the same blanks, as "dog" and "cat" fill "say _ please". A sentence
is good if swapping its words for like ones often gives a sentence that was read. The learner is
told no rule and no class.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import prod


class TextLearner:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self.read = Counter(map(tuple, sentences))
        fillers: dict[object, Counter[str]] = defaultdict(Counter)
        frequency: Counter[str] = Counter()
        for sentence, count in self.read.items():
            for place, word in enumerate(sentence):
                fillers[sentence[:place], sentence[place + 1 :]][word] += count
                frequency[word] += count

        # swap[a][b]: pick one of a's blanks, then one of that blank's fillers. How often is it b?
        self.swap: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for filled in fillers.values():
            total = filled.total()
            for word, count in filled.items():
                for other, other_count in filled.items():
                    self.swap[word][other] += count / frequency[word] * other_count / total

    def score(self, sentence: Sequence[str]) -> float:
        swaps = [self.swap[word] for word in sentence]
        return sum(
            count * prod(swap[other] for swap, other in zip(swaps, known, strict=True))
            for known, count in self.read.items()
            if len(known) == len(sentence)
        )
