"""twins.pdf, for marked agreement: the difference against the words between the markers."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from speechsyntax.config.schema import Figures
from speechsyntax.figures.style import COLOURS, MARKERS, mark_chance, new_page, stacked
from speechsyntax.figures.twins import NULL_NOTE
from speechsyntax.twins import marked
from speechsyntax.twins.about import NULL, OTHER_SEEDS, PairAbout, learners_in, title_of
from speechsyntax.twins.grammar import UNHEARD
from speechsyntax.twins.tables import learners_rows

Line = tuple[pd.DataFrame, dict[str, Any]]  # its rows, and how it is drawn
DIFFERENCE = "Follows the rule that it heard\n(0: no; 1: always)"


def agreement_figure(table: pd.DataFrame, about: PairAbout, style: Figures) -> SubFigure:
    heights = [0.2, 0.7, 3.7]
    page = new_page(style, sum(heights), f"{about.caption} {NULL_NOTE}")
    title, examples, plots = stacked(page, heights)
    title.suptitle("How far does a model carry an agreement?", weight="bold", size="large")
    _show_examples(examples, about)
    heard, new = plots.subplots(1, 2, sharey=True, width_ratios=[5, 3])
    heard.set(title="Stems never heard together", ylabel=DIFFERENCE)
    new.set(title="Stems never heard at all", ylim=(min(-0.25, table.low.min() - 0.05), 1.05))
    lines = _lines(table)
    _draw(heard, [(rows[rows.test != marked.NEW_STEMS], look) for rows, look in lines])
    _draw(new, [(rows[rows.test == marked.NEW_STEMS], look) for rows, look in lines])
    handles = [line for line in heard.lines if line.get_label() != "Chance"]
    plots.legend(handles=handles, loc="outside lower center", ncols=int(style.width_inches // 1.4))
    return page


def _show_examples(part: SubFigure, about: PairAbout) -> None:
    cells = [cell for cell in about.cells if cell.test == UNHEARD]
    columns = {
        0.01: ["Words between", *map(str, marked.HEARD)],
        0.2: ["The language (markers in capitals)", *(cell.in_language for cell in cells)],
        0.6: ["Its twin", *(cell.in_twin for cell in cells)],
    }
    for left, (head, *lines) in columns.items():
        part.text(left, 0.9, head, weight="bold", va="top")
        part.text(left, 0.68, "\n".join(lines), va="top", color="0.25")


def _lines(table: pd.DataFrame) -> list[Line]:
    """APC gets darker with n. A null has its learner's marker."""
    marker_of = dict(zip(learners_in(table.scorer), MARKERS, strict=False))
    learners = learners_rows(table)
    blues = colormaps["Blues"](np.linspace(1, 0.35, learners.n.nunique()))[::-1].tolist()
    colours, lines = iter([*blues, *COLOURS[1:]]), []
    for title, rows in learners.groupby("title", sort=False):
        look = {"color": next(colours), "marker": marker_of[rows.scorer.iloc[0]], "markersize": 4}
        lines.append((rows, look | {"label": title}))
    for null, rows in table[table.compared_with == OTHER_SEEDS].groupby("scorer", sort=False):
        name = str(null).removesuffix(NULL)
        look = {"color": "0.55", "marker": marker_of[name], "markersize": 3, "linestyle": ""}
        ahead = f" at n = {rows.n.max():g}" if rows.n.notna().all() else ""
        label = f"{title_of(name)}{ahead}: null"
        lines.append((rows, look | {"label": label, "markerfacecolor": "white"}))
    return lines


def _draw(axes: Axes, lines: list[Line]) -> None:
    distances = sorted({int(between) for between in lines[0][0].words_between})
    for place, (rows, look) in enumerate(lines):
        rows = rows.sort_values("words_between")
        x = rows.words_between.map(distances.index) + (place - (len(lines) - 1) / 2) * 0.06
        axes.vlines(x, rows.low, rows.high, color=look["color"], linewidth=0.7)
        axes.plot(x, rows.difference, **look)
    notes = {0: "\npositive\ncontrol"} if len(distances) > len(marked.HEARD) else {}
    notes |= dict.fromkeys(marked.NEVER_HEARD, "\nnever\nheard")
    axes.set_xticks(range(len(distances)), [f"{d}{notes.get(d, '')}" for d in distances])
    axes.set(xlabel="Words between the markers", xlim=(-0.5, len(distances) - 0.5))
    mark_chance(axes, 0)
