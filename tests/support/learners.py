"""Tiny trainers of CPC and of the unit language model, with only torch and NumPy."""

import numpy as np
from stores import random_walks, write_split, write_unit_split

from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.cpc import settings as cpc
from speechsyntax.models.cpc.train import CpcTrainer
from speechsyntax.models.units import settings as units
from speechsyntax.models.units.train import UnitTrainer
from speechsyntax.training.settings import LstmTraining

SMALL = LstmTraining(layers=2, hidden=16, batch_size=6, learning_rate=0.01, clip_norm=1e9)


def counting(seed, count=24, longest=60):
    """Utterances in which the units mostly count upwards, modulo 7."""
    random = np.random.default_rng(seed)
    steps = [random.choice([1, 1, 1, 3], t) for t in random.integers(1, longest, count)]
    return [np.r_[7, own.cumsum() % 7, 7][:, None] for own in steps]


def cpc_trainer(folder, hardware, seed=0, reverse=False, epochs=1, longest=60):
    data = TrainingSet(write_split(folder, random_walks(0, longest=longest)))
    run = cpc.Run(seed, epochs, reverse, "corpus")
    return CpcTrainer(data, cpc.Objective(n=3, negatives=10, embedding=4), SMALL, run, hardware)


def unit_trainer(folder, hardware, seed=0, reverse=False, epochs=1, longest=60):
    split = write_unit_split(folder, counting(0, longest=longest), units=7)
    return UnitTrainer(split, SMALL, units.Run(seed, epochs, reverse), hardware)


TRAINERS = [cpc_trainer, unit_trainer]
