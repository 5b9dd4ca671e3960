"""The sound of the stored stimuli, for an encoder that does not take log-mels."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from speechsyntax.config.schema import PER_MS, Features, Scoring
from speechsyntax.io.audio import read_audio
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS, audio_in
from speechsyntax.stimuli.stored import Stimuli, scored_part


def clips_of(
    stimuli: Stimuli, audio: Path, features: Features, scoring: Scoring
) -> Iterator[np.ndarray]:
    """For each of its rows, trimmed as the log-mels are."""
    files, (rows, firsts) = audio_in(audio), np.unique(stimuli.rows, return_index=True)
    hop, window = features.hop_ms * PER_MS, features.window_ms * PER_MS
    for row, first in zip(rows[:, None], firsts, strict=True):
        samples = read_audio(files[stimuli.names[first]], MAX_STIMULUS_SECONDS)
        if scoring.trim_silence_db:
            kept = scored_part(stimuli.utterances.read(row)[0], scoring.trim_silence_db)
            samples = samples[kept.start * hop : (kept.stop - 1) * hop + window]
        yield samples
