"""What a training of CPC is given, besides the network's size."""

from dataclasses import dataclass

from speechsyntax.config.fields import limited
from speechsyntax.config.schema import Normalisation


@dataclass(frozen=True)
class Objective:
    n: int = limited(12, ge=1, le=30)
    negatives: int = limited(128, ge=1, le=4096)
    embedding: int = limited(64, ge=1, le=1024)


@dataclass(frozen=True)
class Run:
    seed: int
    epochs: int
    reverse: bool
    normalisation: Normalisation
