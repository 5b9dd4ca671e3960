"""Writes model.pt and losses.csv, or goes on from the saved state."""

from pathlib import Path

from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.cpc.settings import Objective, Run
from speechsyntax.models.cpc.train import CpcTrainer
from speechsyntax.training.device import Hardware
from speechsyntax.training.job import training_job
from speechsyntax.training.settings import LstmTraining


@training_job
def main(
    split: Path, run: Run, objective: Objective, training: LstmTraining, hardware: Hardware
) -> CpcTrainer:
    return CpcTrainer(TrainingSet(split), objective, training, run, hardware)
