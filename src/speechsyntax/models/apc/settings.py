"""The `apc` section of the config. The defaults are the paper's values."""

from dataclasses import dataclass

from speechsyntax.config.fields import limited, optional
from speechsyntax.config.schema import VALIDATION_SHARE, Normalisation
from speechsyntax.training.settings import LstmTraining


@dataclass(frozen=True)
class ApcTraining(LstmTraining):
    normalisation: Normalisation = "corpus"


@dataclass(frozen=True)
class Trajectory:
    n: int = limited(3, ge=1, le=100)
    every: int = limited(100, ge=1)
    until: int = limited(6300, ge=1)


@dataclass(frozen=True)
class Apc(ApcTraining):
    n: tuple[int, ...] = limited(tuple(range(1, 17)), min_length=1)
    seeds: tuple[int, ...] = limited((0,), min_length=1)
    validation_share: float = limited(VALIDATION_SHARE, gt=0, le=0.5)
    trajectory: Trajectory = Trajectory()


@dataclass(frozen=True)
class Run:
    """What sets one training run apart from the others on the same corpus."""

    n: int
    seed: int
    epochs: int
    reverse: bool = False
    snapshot_every: int = optional(0)
    snapshot_until: int = optional(0)


@dataclass(frozen=True)
class Untrained:
    """The network as a training would start it."""

    n: int
    normalisation: Normalisation
    seed: int
    hidden: int
    layers: int
