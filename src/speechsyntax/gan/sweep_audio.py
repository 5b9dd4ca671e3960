"""Reading a sweep's outputs back."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from speechsyntax.settings import SAMPLE_RATE


def read_output(path: Path, start_seconds: float, samples: int) -> np.ndarray:
    return soundfile.read(path, samples, round(start_seconds * SAMPLE_RATE), dtype="float32")[0]


def transcribe_sweep(sweep: Path, transcribe: Callable[[np.ndarray], list[str]]) -> pd.DataFrame:
    outputs = pd.read_parquet(sweep / "outputs.parquet")
    transcripts = []
    for name, count in outputs.groupby("audio", sort=False).size().items():
        audio, _ = soundfile.read(sweep / name, dtype="float32")
        transcripts += transcribe(audio.reshape(count, -1))
    return outputs.assign(transcript=transcripts)
