"""Writing 16 kHz WAVs with the standard library, so that training needs no audio package."""

import wave
from pathlib import Path

import numpy as np

from speechsyntax.config.schema import SAMPLE_RATE


def to_pcm(samples: np.ndarray) -> bytes:
    return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path: Path, samples: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, len(samples), "NONE", ""))
        file.writeframes(to_pcm(samples))
