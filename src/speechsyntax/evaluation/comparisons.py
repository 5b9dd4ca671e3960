"""Paired differences: one scorer minus another, pair by pair."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import HOURS, VARIANT, Role, Scorer, size_in_hours
from speechsyntax.evaluation.tables import adjusted, axes_in, joined, with_cells

CONTROL = "control"
# Two learners are compared when they differ in just one of these columns.
COMPARED = {"scorer": "model", "corpus": "corpus", VARIANT: VARIANT}
MEASURES = ("split", "phenomenon", "difference", "low", "high", "p", "p_holm")


class Contrast(NamedTuple):
    outcomes: Outcomes
    first: Scorer
    second: Scorer
    column: str  # the one in which they differ

    @property
    def is_own_control(self) -> bool:
        """Whether `second` is a control, and was not made for another model's corpus."""
        return self.second.role != Role.LEARNER and self.second.corpus in (None, self.first.corpus)


def contrasts_in(sets: Sequence[Outcomes]) -> Iterator[Contrast]:
    for outcomes in sets:
        scorers, learners = outcomes.pooled(), outcomes.pooled(Role.LEARNER)
        for pair in combinations(learners, 2):
            first, second = pair
            column, *others = first.differs_from(second) or [""]
            # A subset against a whole corpus would pass for equal hours.
            sizes = {size_in_hours(scorer.axis(HOURS)) for scorer in pair}
            if column in COMPARED and not others and (column == "scorer" or len(sizes) == 1):
                # The base comes first among the scorers, but a variant is measured against it.
                yield Contrast(outcomes, *(pair[::-1] if column == VARIANT else pair), column)
        for learner in learners:
            heard = outcomes.in_voices_of(learner)
            for control in scorers:
                if control.is_control_of(learner):
                    yield Contrast(heard, learner, control, "scorer")


def differences_table(sets: Sequence[Outcomes]) -> pd.DataFrame:
    """Each learner minus each of its own controls."""
    tables = [
        _measured(contrast).assign(control=contrast.second.name, scorer=contrast.first.name)
        for contrast in contrasts_in(sets)
        if contrast.is_own_control
    ]
    table = joined(tables, ["corpus", "control", "n", *MEASURES, "scorer", *axes_in(sets)])
    return table.assign(p_holm=adjusted(table, ["corpus", "scorer", "split"]))


def comparisons_table(sets: Sequence[Outcomes], own_controls: bool = False) -> pd.DataFrame:
    """`first` minus `second`. The last columns say what the two have in common."""
    tables = []
    for contrast in contrasts_in(sets):
        outcomes, first, second, column = contrast
        if own_controls or not contrast.is_own_control:
            table = _measured(contrast).assign(
                comparing=COMPARED[column] if second.role == Role.LEARNER else CONTROL,
                first=first.labels[column],
                second=second.labels[column],
                same_voices=outcomes.heard_alike(first, second),
            )
            tables.append(table)
    shared = ["corpus", "scorer", "n", *axes_in(sets)]
    table = joined(tables, ["comparing", "first", "second", *MEASURES, "same_voices", *shared])
    return table.assign(p_holm=adjusted(table, ["comparing", "split"]))


def _measured(contrast: Contrast) -> pd.DataFrame:
    outcomes, first, second, column = contrast
    shared = {k: cell for k, cell in (second.labels | first.labels).items() if k != column}
    ours, theirs = outcomes.by_seed(first), outcomes.by_seed(second)
    rows = []
    for phenomenon in outcomes.design.rows:
        found = outcomes.design.difference(ours, theirs, phenomenon)
        rows.append((phenomenon, *found.row(), found.p_value(0)))
    table = pd.DataFrame(rows, columns=["phenomenon", "difference", "low", "high", "p"])
    return with_cells(table, shared).assign(split=outcomes.pair_set)
