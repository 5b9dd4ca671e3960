"""Reading a sweep's outputs back."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.transcripts import Listener, transcribe
from speechsyntax.io.progress import with_progress

FULL_SCALE = 0.99
FILES_AT_ONCE = 16


def read_output(path: Path, start_seconds: float, samples: int) -> np.ndarray:
    return soundfile.read(path, samples, round(start_seconds * SAMPLE_RATE), dtype="float32")[0]


def outputs_by_file(sweep: Path) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """For each condition and code: its rows of `outputs.parquet`, and (outputs, samples)."""
    files = pd.read_parquet(sweep / "outputs.parquet").groupby("audio", sort=False)
    for name in with_progress(list(files.groups), "files of outputs"):
        rows = files.get_group(name)
        yield rows, soundfile.read(sweep / name, dtype="float32")[0].reshape(len(rows), -1)


def transcribe_sweep(sweep: Path, listener: Listener) -> pd.DataFrame:
    tables, files = [], outputs_by_file(sweep)
    # Several files at a time, since one has too few outputs to fill a batch.
    while some := list(islice(files, FILES_AT_ONCE)):
        rows, outputs = pd.concat(rows for rows, _ in some), np.concatenate([o for _, o in some])
        transcripts, times = zip(*transcribe(listener, outputs), strict=True)
        clipped = (np.abs(outputs) > FULL_SCALE).mean(1).round(3)
        tables.append(rows.assign(transcript=transcripts, word_times=times, clipped=clipped))
    return pd.concat(tables)
