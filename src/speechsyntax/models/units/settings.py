"""How speech is cut into units, and what sets one training on them apart."""

from dataclasses import dataclass

from speechsyntax.config.fields import limited


@dataclass(frozen=True)
class Quantising:
    layer: int | None = limited(None, ge=0)  # None: the last
    unit_ms: int = limited(40, ge=1, le=1000)
    count: int = limited(50, ge=2, le=4096)
    merge_repeats: bool = True


@dataclass(frozen=True)
class Run:
    seed: int
    epochs: int
    reverse: bool
