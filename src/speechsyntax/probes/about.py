"""The probes' manifest, and the names in their table."""

from dataclasses import dataclass
from pathlib import Path

from speechsyntax.evaluation.scorers import Scorer

LOG_MEL = "log-mel"
LAYER = "layer"


@dataclass(frozen=True)
class ProbedSet:
    name: str
    origin: str  # in words
    clusters: tuple[str, ...]


@dataclass(frozen=True)
class ProbeStudy:
    pair_sets: list[ProbedSet]
    stimuli: list[Path]  # for each of them
    states: list[tuple[int, Scorer, Path]]  # its set's place, whose they are, and their folder
    corpora: dict[str, str]  # what each is, in words
    splits: list[Path]  # for each of them
    models: list[str]  # in words
