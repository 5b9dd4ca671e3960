"""The names in the probes' table, and the record that explains it."""

from dataclasses import dataclass

ABOUT = "about.json"
LOG_MEL = "log-mel"
LAYER = "layer"


@dataclass(frozen=True)
class ProbedSet:
    name: str
    origin: str  # in words
    clusters: tuple[str, ...]


@dataclass(frozen=True)
class ProbesAbout:
    captions: dict[str, str]  # for each set of pairs
