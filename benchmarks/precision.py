"""Usage: python benchmarks/precision.py SPLIT_FOLDER [HIDDEN [STEPS]]

Trains APC on a prepared corpus (a folder under results/store/split) in float32 and in bfloat16,
from the same weights and batches, and compares the validation losses, both measured in float32.
"""

import sys
import tempfile
from pathlib import Path

import torch

from speechsyntax.config.schema import Compute
from speechsyntax.features.shards import TrainingSet
from speechsyntax.io.machine import usable_cores
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training.device import choose_hardware

split, hidden, steps = [*sys.argv[1:], *["512", "150"][len(sys.argv) - 2 :]]
data, losses = TrainingSet(Path(split)), []
for precision in ("float32", "bfloat16"):
    hardware = choose_hardware(Compute(precision=precision, threads=usable_cores()))
    settings = ApcTraining(hidden=int(hidden), batch_size=8, max_steps=int(steps))
    with tempfile.TemporaryDirectory() as folder:
        trainer = ApcTrainer(data, settings, Run(n=3, seed=0, epochs=999), hardware, Path(folder))
        for step in range(trainer.steps):
            trainer.step(step)
    measured = trainer.held_out_losses(data.validation, torch.float32)
    losses.append(measured["validation_loss"])
    print(precision, measured, flush=True)
print(f"bfloat16 differs by {losses[1] / losses[0] - 1:+.2%}")
