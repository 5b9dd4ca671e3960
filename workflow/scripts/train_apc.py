"""Writes model.pt and losses.csv, or goes on from the saved state."""

from pathlib import Path

from speechsyntax.features.noted import note_features
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training.device import Hardware
from speechsyntax.training.job import training_job


@training_job
def main(split: Path, run: Run, training: ApcTraining, hardware: Hardware, out: Path) -> ApcTrainer:
    note_features(out)
    return ApcTrainer(TrainingSet(split), training, run, hardware, out)
