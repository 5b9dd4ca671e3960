"""Writes scores.txt: with the model that `run` trained, or an untrained `model` for a `split`."""

import shutil
from pathlib import Path

from speechsyntax.config.schema import Compute, Scoring
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.score import trained_predictor, untrained_predictor
from speechsyntax.models.apc.settings import Untrained
from speechsyntax.models.predictor import score_stimuli
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(
    stimuli: Path,
    run: Path | None,
    split: Path | None,
    scorer: str,
    profile: bool,
    scoring: Scoring,
    compute: Compute,
    out: Path,
    model: Untrained | None = None,
) -> None:
    device = scoring_device(compute)
    if run:
        predictor = trained_predictor(run / "model.pt", device)
        shutil.copyfile(run / "losses.csv", out / "losses.csv")
    else:
        assert model and split
        predictor = untrained_predictor(TrainingSet(split), model, device)
    score_stimuli(predictor, Stimuli(stimuli), scoring, out, profile)
