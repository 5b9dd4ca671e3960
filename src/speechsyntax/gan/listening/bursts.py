"""Bursts of sound: what can be said of an output without knowing a word."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.transcripts import SILENT_PEAK

WINDOW = SAMPLE_RATE // 50
FLOOR = 10 ** (-25 / 20)  # of the envelope's peak
SHORTEST_PAUSE = round(0.12 * SAMPLE_RATE)  # a stop's closure is mostly shorter
SHORTEST_BURST = round(0.1 * SAMPLE_RATE)  # and its release


def envelope(audio: np.ndarray) -> np.ndarray:
    """The root mean square over 20 ms, at every sample."""
    power = ndimage.uniform_filter1d(np.square(audio, dtype=np.float64), WINDOW)
    return np.sqrt(np.maximum(power, 0))


def bursts(audio: np.ndarray) -> list[tuple[int, int]]:
    """The start and end of each stretch of sound between pauses."""
    if np.abs(audio).max() < SILENT_PEAK:
        return []
    level = envelope(audio)
    sounding = np.flatnonzero(level >= FLOOR * level.max())
    stretches = np.split(sounding, np.flatnonzero(np.diff(sounding) > SHORTEST_PAUSE) + 1)
    spans = [(int(stretch[0]), int(stretch[-1]) + 1) for stretch in stretches]
    return [(start, end) for start, end in spans if end - start >= SHORTEST_BURST]


class WordLengths(NamedTuple):
    """In samples, from a word's first burst to its last."""

    shortest: int
    longest: int

    @classmethod
    def of(cls, recordings: Iterable[Sequence[np.ndarray]]) -> "WordLengths":
        """From the recordings of each word, with room for a generator to be quicker or slower."""
        spans = [[_span(audio) for audio in of_word] for of_word in recordings]
        shortest, longest = np.transpose([np.percentile(of_word, [10, 90]) for of_word in spans])
        return cls(round(0.8 * shortest.min()), round(1.15 * longest.max()))


def end_of_first_burst(audio: np.ndarray, words: WordLengths) -> int:
    """A burst too long for one word ends where it is faintest: words may follow with no pause."""
    start, end = next(iter(bursts(audio)), (0, 0))
    if end - start <= words.longest:
        return end
    earliest = start + words.shortest
    latest = max(earliest, min(start + words.longest, end - words.shortest))
    return earliest + int(envelope(audio)[earliest : latest + 1].argmin())


def _span(audio: np.ndarray) -> int:
    found = bursts(audio)
    return found[-1][1] - found[0][0] if found else len(audio)
