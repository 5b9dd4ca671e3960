"""Writes model.pt and losses.csv, or goes on from the saved state."""

from speechsyntax.training.device import Hardware
from speechsyntax.training.settings import LstmTraining
from pathlib import Path
from speechsyntax.models.units.settings import Run
from speechsyntax.models.units.train import UnitTrainer
from speechsyntax.training.job import training_job


@training_job
def main(units: Path, run: Run, training: LstmTraining, hardware: Hardware) -> UnitTrainer:
    return UnitTrainer(units, training, run, hardware)
