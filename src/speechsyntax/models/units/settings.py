"""The `units` section of the config."""

from dataclasses import dataclass

from speechsyntax.models.like_apc import LikeApc
from speechsyntax.settings.fields import limited

LOG_MEL = "log-mel"
OWN_SOURCES = (LOG_MEL, "apc", "cpc")


@dataclass(frozen=True)
class Quantising:
    layer: int | None = limited(None, ge=0)  # None: the last
    unit_ms: int = limited(40, ge=1, le=1000)
    count: int = limited(50, ge=2, le=4096)
    merge_repeats: bool = True


@dataclass(frozen=True)
class Units(Quantising, LikeApc):
    source: str = LOG_MEL  # or another of OWN_SOURCES, or a pretrained encoder's name or folder
    apc_n: int = limited(3, ge=1, le=100)


@dataclass(frozen=True)
class Run:
    seed: int
    epochs: int
    reverse: bool
