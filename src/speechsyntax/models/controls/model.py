"""The controls that are not networks. `untrained` and `reversed` are APC itself."""

from pathlib import Path
from typing import cast

import numpy as np

from speechsyntax.config.schema import Cue, Normalisation, Scoring
from speechsyntax.features.normalise import moments, normalised
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.controls.family import Prediction
from speechsyntax.models.predictor import Predictor, score_stimuli
from speechsyntax.stimuli.stored import Stimuli

FITTED_FRAMES = 300_000
RIDGE_PER_FRAME = 1e-3


def score_control(
    control: str,
    model: Prediction | None,
    data: TrainingSet | None,
    stimuli: Stimuli,
    scoring: Scoring,
    folder: Path,
    profile: bool = False,
) -> None:
    """With no `model`, it is a cue. With no `data`, the stimuli give their own scale."""
    if not model:
        stimuli.write_scores(stimuli.cues(scoring)[cast(Cue, control)], folder)
        return
    if data and control == "linear":
        predictor = linear_predictor(data, model.n, model.normalisation, model.context)
    else:
        scale = (data.mean, data.std) if data else moments(stimuli.utterances)
        predictor = copy_predictor(model.n, model.normalisation, *scale)
    score_stimuli(predictor, stimuli, scoring, folder, profile)


def copy_predictor(
    n: int, normalisation: Normalisation, mean: np.ndarray, std: np.ndarray
) -> Predictor:
    """Predicts that the frame n ahead equals the current one."""

    def errors(batch: list[np.ndarray]) -> list[np.ndarray]:
        return [np.abs(x[n:] - x[:-n]).mean(1) for x in batch]

    return Predictor(errors, n, normalisation, mean, std)


def linear_predictor(
    data: TrainingSet, n: int, normalisation: Normalisation, context: int
) -> Predictor:
    """Ridge regression from the last `context` frames, fitted on a sample of the training set."""

    def recent(x: np.ndarray) -> np.ndarray:
        steps = np.maximum(np.arange(len(x) - n)[:, None] - np.arange(context), 0)
        past = x[steps].reshape(len(steps), context * x.shape[1])
        return np.hstack([past, np.ones((len(past), 1), np.float32)])

    size = context * len(data.mean) + 1
    gram, cross, count = np.zeros((size, size)), np.zeros((size, len(data.mean))), 0
    # The index is in random order, so its start is a sample.
    for chunk in data.train.in_chunks(np.arange(len(data.train)), 20_000):
        batch = [normalised(x, normalisation, data.mean, data.std) for x in chunk]
        inputs = np.concatenate([recent(x) for x in batch], dtype=np.float64)
        gram += inputs.T @ inputs
        cross += inputs.T @ np.concatenate([x[n:] for x in batch])
        count += len(inputs)
        if count >= FITTED_FRAMES:
            break
    ridge = RIDGE_PER_FRAME * max(count, 1) * np.eye(size)
    weights = np.linalg.solve(gram + ridge, cross).astype(np.float32)

    def errors(batch: list[np.ndarray]) -> list[np.ndarray]:
        return [np.abs(x[n:] - recent(x) @ weights).mean(1) for x in batch]

    return Predictor(errors, n, normalisation, data.mean, data.std)
