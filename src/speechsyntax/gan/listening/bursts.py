"""Where a word may lie, going by loudness alone. A burst is a stretch of sound between pauses."""

from itertools import pairwise

import numpy as np
from scipy import ndimage, signal

from speechsyntax.config.schema import SAMPLE_RATE

FRAME = SAMPLE_RATE // 200  # the lengths below are in these frames of 5 ms
LONGEST_CLICK = 4
SHORTEST_PAUSE = 30  # a stop's closure is mostly shorter
SHORTEST_BURST = 24
PAUSE_DB = 35  # below the loudest frame
DIP_DB = 8  # below the sound on both sides
WITHOUT_HUM = signal.butter(4, 100, "highpass", fs=SAMPLE_RATE, output="sos")
Span = tuple[int, int]  # in samples


def loudness(audio: np.ndarray) -> np.ndarray:
    """For each frame, in dB below the loudest. The median takes out a generator's clicks."""
    framed = signal.sosfiltfilt(WITHOUT_HUM, audio)[: len(audio) // FRAME * FRAME]
    power = np.square(framed).reshape(-1, FRAME).mean(1)
    # Over two frames, so that the gap between two pulses of a low voice is no pause.
    power += np.append(power[1:], 0)
    lasting = ndimage.median_filter(power, 2 * LONGEST_CLICK + 3)
    if lasting.max() < 0.001 * power.max():  # only clicks, and the filter's ringing after them
        lasting[:] = 0
    # Beside loud clicks, a faint sound must not become the loudest.
    return 10 * np.log10(lasting / max(lasting.max(), 0.01 * power.max(), 1e-7) + 1e-10)


def bursts(audio: np.ndarray) -> list[list[Span]]:
    """Each one in parts, cut at its dips: words may follow one another with no pause."""
    if len(audio) < SHORTEST_BURST * FRAME:
        return []
    level = loudness(audio)
    sounding = np.flatnonzero(level > -PAUSE_DB)
    found = []
    for frames in np.split(sounding, np.flatnonzero(np.diff(sounding) > SHORTEST_PAUSE) + 1):
        if len(frames) >= SHORTEST_BURST:
            start, end = frames[0], frames[-1] + 1
            dips, _ = signal.find_peaks(
                -level[start:end], prominence=DIP_DB, distance=SHORTEST_BURST
            )
            found.append(list(pairwise(FRAME * int(at) for at in (start, *(start + dips), end))))
    return found
