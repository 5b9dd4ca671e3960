"""What the twins' table compares, and the record that explains it."""

from dataclasses import dataclass

from speechsyntax.evaluation.scorers import Scorer

ABOUT = "about.json"
TWIN, OTHER_SEEDS = "the twin", "other seeds"
TEXT = "text"  # the name of the text learner
NULL = "-null"  # after a learner's name


@dataclass(frozen=True)
class Contrast:
    """One scorer's rows in the table. `first` and `second` each stand for all of their seeds."""

    name: str
    first: Scorer  # trained on the language
    second: Scorer
    compared_with: str  # TWIN, or OTHER_SEEDS for the null


@dataclass(frozen=True)
class CellAbout:
    rule: str
    test: str
    description: str
    in_language: str  # an example pair, as each language would say it
    in_twin: str


@dataclass(frozen=True)
class TwinsAbout:
    data: str  # what the speech is
    caption: str
    positive_control: str  # whether it was met, in a sentence; the caption ends with it
    cells: list[CellAbout]
