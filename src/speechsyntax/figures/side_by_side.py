"""Any scorers side by side: a panel for each phenomenon, and a row for each scorer."""

import textwrap

import pandas as pd
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.config.schema import Figures
from speechsyntax.evaluation.scorers import Role
from speechsyntax.figures.style import (
    characters_across,
    grid_for,
    in_pages,
    in_paper_order,
    interval_note,
    look_of,
    names_in,
    new_page,
    rows_for,
    shared_legend,
    title_of,
)
from speechsyntax.stimuli.gold import OVERALL

COLUMNS = 4
PANELS_ON_A_PAGE = 8
MARKS_IN_A_PANEL = 32
NAME_CHARACTERS = 28


def side_by_side(table: pd.DataFrame, by: str, caption: str, style: Figures) -> list[SubFigure]:
    """`table` has one set's rows of `accuracy_over_seeds.csv`. The column `by` gives the colour."""
    table = table.sort_values("role", key=lambda role: role != Role.LEARNER, kind="stable")
    return in_given_order(table, by, caption, style)


def in_given_order(
    table: pd.DataFrame, by: str, caption: str, style: Figures, title: str = ""
) -> list[SubFigure]:
    table = table.assign(name=names_in(table, without=[by]))
    phenomena = in_paper_order(table.phenomenon)
    if OVERALL in set(table.phenomenon):
        phenomena.append(OVERALL)
    marks_in_a_row = table.groupby("name")[by].nunique().max()
    caption = f"{caption} Bars: {interval_note(table)}"
    return [
        _page(table, by, names, panels, marks_in_a_row, caption, title, style)
        for names in in_pages(list(table.name.unique()), max(1, MARKS_IN_A_PANEL // marks_in_a_row))
        for panels in in_pages(phenomena, PANELS_ON_A_PAGE)
    ]


def _page(
    table: pd.DataFrame,
    by: str,
    names: list[str],
    phenomena: list[str],
    marks_in_a_row: int,
    caption: str,
    title: str,
    style: Figures,
) -> SubFigure:
    columns = min(COLUMNS, len(phenomena))
    rows = rows_for(phenomena, columns)
    labels = [textwrap.fill(name, NAME_CHARACTERS) for name in names]
    row_inches = 0.08 + 0.1 * max(marks_in_a_row, *(label.count("\n") + 1 for label in labels))
    page = new_page(style, rows * (0.75 + row_inches * len(names)) + 0.4, caption)
    if title:
        page.suptitle(title, weight="bold")
    panels = grid_for(page, phenomena, columns)
    limits = min(table.low.min(), 0.45) - 0.02, max(table.high.max(), 0.55) + 0.02
    groups, table = list(table[by].unique()), table[table.name.isin(names)]
    for axes, phenomenon in zip(panels, phenomena, strict=True):
        for place, group in enumerate(groups):
            marks = table[(table.phenomenon == phenomenon) & (table[by] == group)]
            dodge = (place - (len(groups) - 1) / 2) * 0.8 / len(groups) if marks_in_a_row > 1 else 0
            y = [names.index(name) + dodge for name in marks.name]
            look = look_of(place)
            axes.hlines(y, marks.low, marks.high, color=look["color"], linewidth=0.8)
            axes.plot(marks.accuracy, y, linestyle="", markersize=3.5, label=group, **look)
        axes.axvline(0.5, color="0.15", linewidth=0.7, linestyle=":", zorder=0, label="Chance")
        axes.set_title(title_of(phenomenon, characters_across(style, columns + 1) - 2))
        axes.set(xlim=limits, xlabel="Accuracy")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5]))
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    shared_legend(page, panels, COLUMNS + 1)
    return page
