"""Writes scores.txt: minus the errors of a network, as trained or as a seed starts it."""

import shutil
from pathlib import Path

from speechsyntax.config.schema import Compute, Scoring
from speechsyntax.models.learned import Learned
from speechsyntax.models.predictor import score_errors
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(
    training: Path,
    stimuli: Path,
    untrained_seed: int | None,
    scoring: Scoring,
    compute: Compute,
    out: Path,
) -> None:
    learned = Learned(training, scoring_device(compute), untrained_seed)
    if untrained_seed is None:
        shutil.copyfile(training / "losses.csv", out / "losses.csv")
    score_errors(learned.errors, learned.n, Stimuli(stimuli), scoring, out)
