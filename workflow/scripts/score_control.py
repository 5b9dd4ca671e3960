"""Writes scores.txt."""

from pathlib import Path

from speechsyntax.config.schema import Scoring
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.controls.family import Prediction
from speechsyntax.models.controls.model import score_control
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.job import job


@job
def main(
    stimuli: Path,
    split: Path | None,
    scorer: str,
    profile: bool,
    scoring: Scoring,
    out: Path,
    model: Prediction | None = None,
) -> None:
    data = TrainingSet(split) if split else None
    score_control(scorer, model, data, Stimuli(stimuli), scoring, out, profile)
