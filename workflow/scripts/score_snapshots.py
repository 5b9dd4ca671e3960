"""Writes step0000000/scores.txt, and so on for each snapshot."""

from pathlib import Path

from speechsyntax.config.schema import Compute, Scoring
from speechsyntax.models.apc.score import score_snapshots
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(run: Path, stimuli: Path, scoring: Scoring, compute: Compute, out: Path) -> None:
    score_snapshots(run, Stimuli(stimuli), scoring, scoring_device(compute), out)
