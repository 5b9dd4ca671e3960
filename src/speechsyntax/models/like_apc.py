"""Settings that follow APC's unless they are given, so that learners differ only where meant."""

from dataclasses import dataclass, fields, replace
from typing import Self

from speechsyntax.config.errors import Faults, distinct_within
from speechsyntax.config.fields import limited
from speechsyntax.config.schema import Config
from speechsyntax.models.apc.family import FAMILY
from speechsyntax.models.apc.settings import Apc
from speechsyntax.store.records import part_of
from speechsyntax.training.settings import LstmTraining

SIZES = ("layers", "hidden", "batch_size", "learning_rate")


def apc_in(config: Config) -> Apc:
    """With `apc: null`, the paper's values."""
    return FAMILY.settings_in(config) or Apc()


@dataclass(frozen=True)
class LikeApc:
    seeds: tuple[int, ...] | None = limited(None, min_length=1)
    layers: int | None = limited(None, ge=1, le=16)
    hidden: int | None = limited(None, ge=1, le=8192)
    batch_size: int | None = limited(None, ge=1)
    learning_rate: float | None = limited(None, gt=0)
    max_steps: int | None = limited(None, ge=1)

    def seeds_in(self, config: Config) -> list[int]:
        return sorted(self.seeds or apc_in(config).seeds)

    def training_in(self, config: Config) -> LstmTraining:
        given = {name: value for name, value in vars(part_of(self, LikeApc)).items() if value}
        return part_of(replace(apc_in(config), **given), LstmTraining)

    def following_apc(self) -> Self:
        return replace(self, **{field.name: None for field in fields(LikeApc)})

    def faults_in(self, config: Config, section: str) -> Faults:
        yield from distinct_within(f"{section}.seeds", self.seeds or (), 0, 2**32 - 1)
        # Or turning APC off would quietly change this learner's size.
        unset = [name for name in SIZES if getattr(self, name) is None]
        if unset and not FAMILY.settings_in(config):
            yield section, f"takes its {', '.join(unset)} from apc, which is off. Give them here."

    def size_in_words(self, config: Config, network: str = "LSTM") -> str:
        training, seeds = self.training_in(config), len(self.seeds_in(config))
        steps = f", at most {training.max_steps:,} steps" if training.max_steps else ""
        return (
            f"{training.layers}×{training.hidden} {network}, batches of {training.batch_size}, "
            f"learning rate {training.learning_rate:g}{steps}, "
            f"{seeds} {'seeds' if seeds > 1 else 'seed'}"
        )
