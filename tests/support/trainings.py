"""Whole trainings, from arrays and folders, with only torch and NumPy."""

from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.model.train import GanTrainer
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training import loop
from speechsyntax.training.device import choose_hardware


def train_apc(split, settings, run, compute, folder):
    trainer = ApcTrainer(TrainingSet(split), settings, run, choose_hardware(compute), folder)
    loop.train(trainer, folder, compute.save_every_seconds)


def train_gan(items, code, settings, steps, compute, folder):
    trainer = GanTrainer(items, code, settings, steps, choose_hardware(compute), folder)
    loop.train(trainer, folder, compute.save_every_seconds)
