"""Bursts of sound: what can be said of an output without knowing a word."""

import numpy as np
from scipy import ndimage

from speechsyntax.gan.transcripts import SILENT_PEAK
from speechsyntax.settings.schema import SAMPLE_RATE

WINDOW = SAMPLE_RATE // 50
FLOOR = 10 ** (-25 / 20)  # of the envelope's peak
SHORTEST_PAUSE = round(0.12 * SAMPLE_RATE)  # a stop's closure is mostly shorter
SHORTEST_BURST = round(0.1 * SAMPLE_RATE)  # and its release
LONGEST_WORD = round(0.75 * SAMPLE_RATE)
SHORTEST_WORD = round(0.25 * SAMPLE_RATE)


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
    spans = [(int(own[0]), int(own[-1]) + 1) for own in stretches]
    return [(start, end) for start, end in spans if end - start >= SHORTEST_BURST]


def end_of_first_burst(audio: np.ndarray) -> int:
    """Words may follow with no pause, so a burst too long for one ends where it is faintest."""
    start, end = next(iter(bursts(audio)), (0, 0))
    if end - start <= LONGEST_WORD:
        return end
    earliest, latest = start + SHORTEST_WORD, min(start + LONGEST_WORD, end - SHORTEST_WORD)
    return earliest + int(envelope(audio)[earliest:latest].argmin())
