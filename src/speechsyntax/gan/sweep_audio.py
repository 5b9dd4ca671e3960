"""Reading a sweep's outputs back."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from speechsyntax.settings.schema import SAMPLE_RATE

FULL_SCALE = 0.99


def read_output(path: Path, start_seconds: float, samples: int) -> np.ndarray:
    return soundfile.read(path, samples, round(start_seconds * SAMPLE_RATE), dtype="float32")[0]


def transcribe_sweep(sweep: Path, transcribe: Callable[[np.ndarray], list[str]]) -> pd.DataFrame:
    outputs = pd.read_parquet(sweep / "outputs.parquet")
    transcripts: list[str] = []
    clipped: list[float] = []
    for name, count in outputs.groupby("audio", sort=False).size().items():
        audio, _ = soundfile.read(sweep / name, dtype="float32")
        transcripts += transcribe(audio.reshape(count, -1))
        clipped += (np.abs(audio.reshape(count, -1)) > FULL_SCALE).mean(1).round(3).tolist()
    return outputs.assign(transcript=transcripts, clipped=clipped)
