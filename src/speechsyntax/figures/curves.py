"""Accuracy along an axis: a panel for each phenomenon, and a line for each scorer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import SubFigure

from speechsyntax.config.schema import CONTROLS, Figures
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.tables import over_seeds
from speechsyntax.figures.controls import EITHER_WAY, NAMES, Line
from speechsyntax.figures.style import (
    in_pages,
    in_paper_order,
    interval_note,
    mark_chance,
    new_page,
    panels_for,
    rows_for,
    shared_legend,
)
from speechsyntax.stimuli.gold import OVERALL

MOST_TICKS = 6
LOG_RANGE = 10  # values that span this factor get a logarithmic axis
Lines = Sequence[tuple[Line, pd.DataFrame]]


class Along(NamedTuple):
    column: str
    label: str
    ticks: Mapping[float, str]
    is_log: bool


def curve_pages(
    title: str, lines: Lines, along: Along, y_label: str, caption: str, style: Figures
) -> Iterator[SubFigure]:
    places, tested = sorted(along.ticks), lines[0][1].phenomenon
    ticks = places[:: math.ceil(len(places) / MOST_TICKS)]
    labels = [along.ticks[tick] for tick in ticks]
    is_crowded = sum(map(len, labels)) > 26
    for phenomena in in_pages([*in_paper_order(tested), *{OVERALL}.intersection(tested)]):
        page = new_page(style, 1.45 * rows_for(phenomena) + 0.9, caption)
        page.suptitle(title, weight="bold")
        panels = panels_for(page, phenomena, style, along.label, y_label)
        for axes, phenomenon in zip(panels, phenomena, strict=True):
            mark_chance(axes)
            if along.is_log:
                axes.set(xscale="log", xlim=(places[0] / 1.25, places[-1] * 1.25))
            axes.set_xticks(ticks, labels, rotation=30 if is_crowded else 0)
            axes.minorticks_off()
            for line, table in lines:
                rows = table[table.phenomenon == phenomenon]
                line.draw(axes, rows, along.column, "accuracy", markersize=3, bar_width=8)
                weak = rows[rows.undertrained]
                cross = weak[along.column], weak.accuracy, 50, [line.colour]
                axes.scatter(*cross, marker="x", linewidths=0.8, zorder=4)
        shared_legend(page, panels, 4)
        yield page


def against_arguments(outcomes: Outcomes, caption: str, style: Figures) -> Iterator[SubFigure]:
    """Each model from elsewhere that has an axis, such as its checkpoints, with its controls."""
    points: dict[str, list[Scorer]] = {}
    for scorer in outcomes.pooled():
        if not scorer.corpus:
            points.setdefault(scorer.name, []).append(scorer)
    for name, learner in points.items():
        if learner[0].role != Role.LEARNER or not learner[0].axes:
            continue
        axis = learner[0].axes[0][0]
        places, along = _along(axis, [point.labels[axis] for point in learner])
        heard = outcomes.in_voices_of(learner[0])
        lines = [(Line(name, -1, has_band=True), _rows(heard, learner, axis, places))]
        names = list(dict.fromkeys([*CONTROLS, *points]))
        for other, scorers in points.items():
            if suiting := [s for s in scorers if any(map(s.is_control_of, learner))]:
                line = Line(NAMES.get(other, other), names.index(other), has_band=False)
                lines.append((line, _rows(heard, suiting, axis, places)))
        note = f"Band: {interval_note(lines[0][1])} {EITHER_WAY if lines[1:] else ''}"
        title = f"{name}: accuracy against {axis}"
        yield from curve_pages(title, lines, along, "Accuracy", f"{caption} {note}", style)


def _along(axis: str, values: Sequence[object]) -> tuple[dict[object, float], Along]:
    """Numbers stand at their value, and names in the order given."""
    numbers = [value for value in values if isinstance(value, int | float)]
    is_numeric = len(numbers) == len(values)
    places = dict(zip(values, numbers if is_numeric else range(len(values)), strict=True))
    is_log = is_numeric and min(numbers) > 0 and max(numbers) >= LOG_RANGE * min(numbers)
    ticks = {place: str(value) for value, place in places.items()}
    return dict(places), Along("place", axis, ticks, is_log)


def _rows(
    outcomes: Outcomes, scorers: Sequence[Scorer], axis: str, places: Mapping[object, float]
) -> pd.DataFrame:
    tables = [
        over_seeds(outcomes, scorer).assign(place=places.get(scorer.axis(axis), math.nan))
        for scorer in scorers
    ]
    return pd.concat(tables).assign(undertrained=False).sort_values("place", kind="stable")
