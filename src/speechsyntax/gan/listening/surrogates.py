"""Surrogates: outputs in which all but the first burst is noise, so that no second word is left.

A listener that hears several words in one is going by the rhythm and the timbre alone. The noise
must not follow the spectrum as it changes: that would be vocoded speech, and the words still there.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import signal

from speechsyntax.gan.listening.bursts import WordLengths, bursts, end_of_first_burst, envelope
from speechsyntax.gan.listening.sweep_audio import outputs_by_file
from speechsyntax.gan.listening.transcripts import SURROGATE, TRAINED
from speechsyntax.io.wav import write_wav

SPECTRUM_SAMPLES = 512
FADE = 80  # samples, so that the join does not click


def surrogate(audio: np.ndarray, sample: int, words: WordLengths) -> np.ndarray:
    """As in the sweep, the surrogates of every code's output number `sample` share their noise."""
    kept = end_of_first_burst(audio, words)
    rest = audio[kept:]
    if len(rest) < SPECTRUM_SAMPLES or not rest.any():
        return audio
    frequencies, power = signal.welch(rest, nperseg=SPECTRUM_SAMPLES, detrend=False)
    gains = np.interp(np.fft.rfftfreq(len(rest)), frequencies, np.sqrt(power))
    white = np.random.default_rng(sample).standard_normal(len(rest))
    noise = np.fft.irfft(np.fft.rfft(white) * gains, len(rest))
    noise *= envelope(rest) / np.maximum(envelope(noise), np.finfo(np.float32).tiny)
    faded_in = np.minimum(np.arange(len(rest)) / FADE, 1)
    replaced = np.clip(faded_in * noise + (1 - faded_in) * rest, -1, 1)
    return np.concatenate([audio[:kept], replaced.astype(audio.dtype)])


def write_surrogates(sweep: Path, words: WordLengths, folder: Path) -> None:
    """The trained generator's, laid out like a sweep; and the number of bursts in both."""
    made, counted = [], []
    for rows, outputs in outputs_by_file(sweep):
        counted.append(rows.assign(bursts=[len(bursts(audio)) for audio in outputs]))
        if rows.condition.iloc[0] == TRAINED:
            numbered = zip(outputs, rows["sample"], strict=True)
            replaced = [surrogate(audio, sample, words) for audio, sample in numbered]
            name = f"{SURROGATE}/{Path(rows.audio.iloc[0]).name}"
            write_wav(folder / name, np.concatenate(replaced))
            made.append(rows.assign(condition=SURROGATE, audio=name))
            counted.append(made[-1].assign(bursts=[len(bursts(audio)) for audio in replaced]))
    pd.concat(made, ignore_index=True).to_parquet(folder / "outputs.parquet")
    counts = pd.concat(counted, ignore_index=True)[["condition", "code", "sample", "bursts"]]
    counts.to_parquet(folder / "bursts.parquet")
