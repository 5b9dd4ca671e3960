"""Surrogates: outputs in which all but the first word is noise, so that no second word is left.

A listener that hears several words in one is going by the rhythm and the timbre alone. The noise
must not follow the spectrum as it changes: that would be vocoded speech, and the words still there.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import ndimage, signal

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.bursts import Span, bursts
from speechsyntax.gan.listening.sweep_audio import outputs_by_file
from speechsyntax.gan.listening.transcripts import SURROGATE, TRAINED
from speechsyntax.io.wav import write_wav

SPECTRUM_SAMPLES = 512
FADE = 80  # samples, so that the join does not click


class WordLengths(NamedTuple):
    """In samples, from a word's first burst to its last."""

    shortest: int
    longest: int

    @classmethod
    def of(cls, recordings: Iterable[Sequence[np.ndarray]]) -> "WordLengths":
        """From the recordings of each word, with room for a generator to be quicker or slower."""
        spans = [[_span(audio) for audio in of_word] for of_word in recordings]
        shortest, longest = np.transpose([np.percentile(of_word, [10, 90]) for of_word in spans])
        return cls(round(0.7 * shortest.min()), round(1.15 * longest.max()))


def _span(audio: np.ndarray) -> int:
    found = bursts(audio)
    return found[-1][-1][1] - found[0][0][0] if found else len(audio)


def first_word(audio: np.ndarray, words: WordLengths) -> Span:
    """The first burst that is long enough for one. One that is too long ends at its faintest."""
    spans = [(parts[0][0], parts[-1][1]) for parts in bursts(audio)] or [(0, 0)]
    start, end = next((span for span in spans if span[1] - span[0] >= words.shortest), spans[0])
    if end - start <= words.longest:
        return start, end
    earliest = start + words.shortest
    latest = max(earliest, min(start + words.longest, end - words.shortest))
    return start, earliest + int(envelope(audio)[earliest : latest + 1].argmin())


def envelope(audio: np.ndarray) -> np.ndarray:
    """The root mean square over 20 ms, at every sample."""
    power = ndimage.uniform_filter1d(np.square(audio, dtype=np.float64), SAMPLE_RATE // 50)
    return np.sqrt(np.maximum(power, 0))


def matched_noise(audio: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """With the long-term spectrum of `audio`, and its envelope."""
    frequencies, power = signal.welch(audio, nperseg=SPECTRUM_SAMPLES, detrend=False)
    gains = np.interp(np.fft.rfftfreq(len(audio)), frequencies, np.sqrt(power))
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(len(audio))) * gains, len(audio))
    return noise * envelope(audio) / np.maximum(envelope(noise), np.finfo(np.float32).tiny)


def surrogate(audio: np.ndarray, sample: int, words: WordLengths) -> np.ndarray:
    """As in the sweep, the surrogates of every code's output number `sample` share their noise."""
    start, end = first_word(audio, words)
    random = np.random.default_rng(sample)
    # What comes before is turned round, so that it too fades from the word outwards.
    before, after = (
        _fading_to_noise(audio[:start][::-1], random),
        _fading_to_noise(audio[end:], random),
    )
    return np.concatenate([before[::-1], audio[start:end], after]).astype(audio.dtype)


def _fading_to_noise(audio: np.ndarray, random: np.random.Generator) -> np.ndarray:
    if len(audio) < SPECTRUM_SAMPLES or not audio.any():
        return audio
    faded = np.minimum(np.arange(len(audio)) / FADE, 1)
    return np.clip(faded * matched_noise(audio, random) + (1 - faded) * audio, -1, 1)


def write_surrogates(sweep: Path, words: WordLengths, folder: Path) -> None:
    """The trained generator's, laid out like a sweep."""
    made = []
    for rows, outputs in outputs_by_file(sweep):
        if rows.condition.iloc[0] == TRAINED:
            numbered = zip(outputs, rows["sample"], strict=True)
            replaced = [surrogate(audio, sample, words) for audio, sample in numbered]
            name = f"{SURROGATE}/{Path(rows.audio.iloc[0]).name}"
            write_wav(folder / name, np.concatenate(replaced))
            made.append(rows.assign(condition=SURROGATE, audio=name))
    pd.concat(made, ignore_index=True).to_parquet(folder / "outputs.parquet")
