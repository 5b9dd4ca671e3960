"""The twins' manifest, and the record that explains their table."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.models.family import Described
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.twins.lexicon import Lexicon

TWIN, OTHER_SEEDS = "the twin", "other seeds"
MARKED = "marked-twins"  # the name of their set of pairs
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
class LanguagePair:
    """A language and its twin, and who was trained on them."""

    is_marked: bool
    training: str  # in words
    learners: dict[str, Described]
    contrasts: list[Contrast]
    stimuli: Path


@dataclass(frozen=True)
class TwinStudy:
    data: str  # what the speech is
    lexicon: Lexicon
    left_out: LeftOut
    takes: Path
    languages: list[LanguagePair]
    scores: list[tuple[Scorer, Path]]


@dataclass(frozen=True)
class CellAbout:
    rule: str
    test: str
    description: str
    in_language: str  # an example pair, as each language would say it
    in_twin: str


@dataclass(frozen=True)
class PairAbout:
    caption: str
    positive_control: str  # whether it was met, in a sentence; the caption has it too
    cells: list[CellAbout]
    training: str
    learners: dict[str, Described]


@dataclass(frozen=True)
class TwinsAbout:
    data: str  # what the speech is
    unmarked: PairAbout
    marked: PairAbout | None = None

    @property
    def languages(self) -> list[PairAbout]:
        return list(filter(None, [self.unmarked, self.marked]))


def learners_in(scorers: Iterable[str]) -> list[str]:
    """Those that have a null."""
    return [name.removesuffix(NULL) for name in dict.fromkeys(scorers) if name.endswith(NULL)]


def title_of(learner: str) -> str:
    return learner.upper() if len(learner) <= 3 else learner.capitalize()
