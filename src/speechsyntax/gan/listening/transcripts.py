"""What a transcript can say, of what, and who made it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

SILENCE = "silence"
UNINTELLIGIBLE = "unintelligible"
SILENT_PEAK = 0.01  # 40 dB under the training items' peak
MODEL_LABELLED = "model-labelled"
USER_LABELLED = "user-labelled"
TRAINED, NOISE, UNTRAINED, SURROGATE = "trained", "noise", "untrained", "surrogate"
TRANSCRIBER, RECOGNISER = "transcriber", "recogniser"
OUTPUT_KEY = ["condition", "code", "sample"]  # within one model's outputs


class Heard(NamedTuple):
    word: str
    seconds: float  # its middle


# From (sounds, samples), none of them silent, to the words in each.
Listener = Callable[[np.ndarray], list[list[Heard]]]


def transcribe(listener: Listener, sounds: np.ndarray) -> list[tuple[str, str]]:
    """Each sound's transcript and the times of its words, such as ("five zero", "0.36 1.42")."""
    written = [(SILENCE, "")] * len(sounds)
    audible = np.flatnonzero(np.abs(sounds).max(1) >= SILENT_PEAK)
    for row, heard in zip(audible, listener(sounds[audible]) if len(audible) else [], strict=True):
        words = " ".join(one.word for one in heard)
        written[row] = words or UNINTELLIGIBLE, " ".join(f"{one.seconds:.2f}" for one in heard)
    return written


def words_in(transcript: str) -> list[str]:
    return [] if transcript in (SILENCE, UNINTELLIGIBLE) else transcript.split()
