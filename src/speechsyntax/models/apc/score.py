"""APC as a scorer: trained, at each snapshot of its training, or untrained."""

from pathlib import Path

import numpy as np
import torch

from speechsyntax.config.schema import Normalisation, Scoring
from speechsyntax.features.shards import TrainingSet
from speechsyntax.io.progress import with_progress
from speechsyntax.models.apc.model import APC, load_model, untrained_model
from speechsyntax.models.apc.settings import Untrained
from speechsyntax.models.apc.snapshots import check_snapshots, saved_steps, snapshot_path, step_name
from speechsyntax.models.predictor import Predictor, score_stimuli
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.training.batches import utterance_errors


def trained_predictor(checkpoint: Path, device: torch.device) -> Predictor:
    model, stored = load_model(checkpoint)
    statistics = stored["normalisation"], stored["mean"].numpy(), stored["std"].numpy()
    return _predictor(model.to(device), stored["n"], *statistics)


def untrained_predictor(data: TrainingSet, settings: Untrained, device: torch.device) -> Predictor:
    model = untrained_model(len(data.mean), settings.hidden, settings.layers, settings.seed)
    return _predictor(model.to(device), settings.n, settings.normalisation, data.mean, data.std)


def score_snapshots(
    run: Path, stimuli: Stimuli, scoring: Scoring, device: torch.device, folder: Path
) -> None:
    check_snapshots(run)
    for step in with_progress(saved_steps(run), "snapshots"):
        predictor = trained_predictor(snapshot_path(run, step), device)
        score_stimuli(predictor, stimuli, scoring, folder / step_name(step))


def _predictor(
    model: APC, n: int, normalisation: Normalisation, mean: np.ndarray, std: np.ndarray
) -> Predictor:
    return Predictor(lambda batch: utterance_errors(model, batch, n), n, normalisation, mean, std)
