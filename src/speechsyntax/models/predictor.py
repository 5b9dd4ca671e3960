"""From a predictor's frame errors to a score file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Normalisation, Scoring
from speechsyntax.features.normalise import normalised
from speechsyntax.stimuli.stored import Stimuli

PROFILE_BINS = 20
Errors = Callable[[list[np.ndarray]], list[np.ndarray]]  # utterances → T − n errors each


@dataclass(frozen=True)
class Predictor:
    errors: Errors  # of normalised frames
    n: int
    normalisation: Normalisation
    mean: np.ndarray
    std: np.ndarray


def score_stimuli(
    predictor: Predictor, stimuli: Stimuli, scoring: Scoring, folder: Path, profile: bool = False
) -> None:
    statistics = predictor.normalisation, predictor.mean, predictor.std

    def errors_of(chunk: list[np.ndarray]) -> list[np.ndarray]:
        return predictor.errors([normalised(frames, *statistics) for frames in chunk])

    score_errors(errors_of, predictor.n, stimuli, scoring, folder, profile)


def score_errors(
    errors_of: Errors,
    n: int,
    stimuli: Stimuli,
    scoring: Scoring,
    folder: Path,
    profile: bool = False,
) -> None:
    """With `profile`, also store each stimulus's error over its relative time."""
    scores = np.zeros(len(stimuli.utterances))
    profiles = np.zeros((len(scores), PROFILE_BINS), np.float32)
    for rows, chunk in stimuli.in_chunks(scoring):
        for row, errors in zip(rows, errors_of(chunk), strict=True):
            if not len(errors):
                raise UserError(
                    f"{stimuli.name_of(row)} has no more than n = {n} frames, so it "
                    "has no score. Lower the model's n, or raise scoring.trim_silence_db."
                )
            total = errors.sum(dtype=np.float64)
            scores[row] = -total / len(errors) if scoring.reduction == "mean" else -total
            if profile:
                profiles[row] = binned(errors)
    stimuli.write_scores(scores, folder)
    if profile:
        np.save(folder / "profiles.npy", profiles[stimuli.rows])


def binned(errors: np.ndarray) -> np.ndarray:
    """The mean error in each twentieth of the utterance. Their mean is the utterance's."""
    edges = np.linspace(0, len(errors), PROFILE_BINS + 1)
    running = np.interp(edges, np.arange(len(errors) + 1), np.r_[0, errors.cumsum(dtype=float)])
    return np.diff(running) * PROFILE_BINS / len(errors)
