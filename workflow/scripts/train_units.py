"""Writes model.pt and losses.csv, or goes on from the saved state."""

from pathlib import Path

from speechsyntax.models.units.settings import Run
from speechsyntax.models.units.train import UnitTrainer
from speechsyntax.training.device import Hardware
from speechsyntax.training.job import training_job
from speechsyntax.training.settings import LstmTraining


@training_job
def main(units: Path, run: Run, training: LstmTraining, hardware: Hardware) -> UnitTrainer:
    return UnitTrainer(units, training, run, hardware)
