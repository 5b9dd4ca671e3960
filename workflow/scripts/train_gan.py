"""Writes model.pt and losses.csv, or goes on from the saved state."""

from pathlib import Path

import numpy as np

from speechsyntax.config.schema import Code, GanTraining
from speechsyntax.gan.model.train import GanTrainer
from speechsyntax.training.device import Hardware
from speechsyntax.training.job import training_job


@training_job
def main(
    items: Path, code: Code, training: GanTraining, steps: int, hardware: Hardware, out: Path
) -> GanTrainer:
    return GanTrainer(np.load(items / "items.npy"), code, training, steps, hardware, out)
