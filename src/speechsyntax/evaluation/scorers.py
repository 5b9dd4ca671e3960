"""Who scored: all that tables and verdicts know of a model."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from speechsyntax.config.schema import WHOLE

VARIANT, HOURS = "variant", "hours"
PLAIN = "plain-"  # before a control's name: under the default scoring
# Of the tables that have a column for each axis. A user's axis cannot have one of these names.
COLUMNS = (
    "corpus", "scorer", "n", "seed", "seeds", "role", VARIANT, HOURS, "split", "phenomenon",
    "pairs", "accuracy", "low", "high", "standard_error", "p", "p_holm", "control", "comparing",
    "first", "second", "difference", "same_voices", "voice", "id", "good", "bad", "good_text",
    "bad_text", "good_score", "bad_score", "outcome", "steps", "undertrained", "position", "gap",
)  # fmt: skip
Value = int | float | str


def size_in_hours(cell: Value | None) -> float:
    """A cell of the axis `hours`, for sorting. The whole corpus is the largest."""
    return math.inf if cell in (None, WHOLE) else float(cell or 0)


class Role(StrEnum):
    LEARNER = "learner"  # on trial: it gets verdicts
    RIVAL = "rival"  # can know no syntax, so an effect that it shows too is explained away
    BASELINE = "baseline"  # stands beside the learners, and explains nothing
    CEILING = "ceiling"  # shows how much can be heard at all, and explains nothing


@dataclass(frozen=True)
class Scorer:
    """What does not apply is None or absent: `duration` has no corpus, seed or axis."""

    name: str
    role: Role
    corpus: str | None = None
    seed: int | None = None
    axes: tuple[tuple[str, Value], ...] = ()  # what else it varies along, such as n or variant
    control_for: tuple[str, ...] = ()  # the names of the learners that it suits; empty for any

    def at(self, **axes: Value) -> "Scorer":
        return replace(self, axes=tuple((dict(self.axes) | axes).items()))

    def without(self, axis: str) -> "Scorer":
        return replace(self, axes=tuple((name, at) for name, at in self.axes if name != axis))

    def axis(self, name: str) -> Value | None:
        return dict(self.axes).get(name)

    @cached_property
    def pooled(self) -> "Scorer":
        """Stands for all of its seeds."""
        return replace(self, seed=None)

    @property
    def labels(self) -> dict[str, Value]:
        """Its cells in a table, by column."""
        cells = {"corpus": self.corpus, "scorer": self.name, "seed": self.seed, **dict(self.axes)}
        return {column: cell for column, cell in cells.items() if cell is not None}

    @property
    def where(self) -> str:
        """Its point on its axes, as in "n = 3"."""
        return ", ".join(f"{axis} = {value}" for axis, value in self.axes)

    @property
    def in_words(self) -> str:
        return ", ".join(filter(None, [self.name, self.corpus, self.where]))

    def differs_from(self, other: "Scorer") -> set[str]:
        """The columns that both have, and in which they disagree."""
        theirs = other.labels
        return {column for column, cell in self.labels.items() if theirs.get(column, cell) != cell}

    def is_control_of(self, learner: "Scorer") -> bool:
        return (
            self.role != Role.LEARNER
            and (not self.control_for or learner.name in self.control_for)
            and learner.role == Role.LEARNER
            and self.differs_from(learner) <= {"scorer"}
        )
