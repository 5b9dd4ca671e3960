"""twins.pdf, for the unmarked rules: a band for each test, with an example."""

import textwrap
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D

from speechsyntax.config.schema import Figures
from speechsyntax.figures.style import COLOURS, MARKERS, characters_across, new_page
from speechsyntax.models.family import untrained_name
from speechsyntax.twins import grammar as cells
from speechsyntax.twins.about import NULL, TEXT, CellAbout, PairAbout, learners_in, title_of

Looks = dict[str, tuple[str, dict[str, Any]]]  # each scorer's label, and how it is drawn
TEXT_LOOK = {"color": "0.1", "marker": "D", "markersize": 4}
OTHER_LOOK = {"color": "0.55", "marker": "X", "markersize": 4}
NULL_NOTE = "A null compares two sets of seeds on one language, so it should be 0."
DIFFERENCE = "Accuracy if trained on the language, minus accuracy if trained on its twin"
TESTS = {
    cells.UNHEARD: "words never heard together",
    cells.NEW_POSITION: "words never heard in that position",
}


def twins_figure(table: pd.DataFrame, about: PairAbout, style: Figures) -> SubFigure:
    looks = _looks(table.scorer.unique().tolist())
    characters = characters_across(style, 2)
    is_narrow = characters < 48  # so the texts wrap
    band_inches = max(1.0 if is_narrow else 0.74, 0.105 * len(looks))
    page = new_page(style, 1.2 + len(about.cells) * band_inches, f"{about.caption} {NULL_NOTE}")
    page.suptitle("Does a model follow the rule that it heard?", weight="bold", size="large")
    bands = page.subplots(len(about.cells), 2, sharex="col")
    for cell, (words, plot) in zip(about.cells, bands, strict=True):
        _explain(words, cell, characters)
        rows = table[(table.rule == cell.rule) & (table.test == cell.test)]
        _draw(plot, rows.set_index("scorer"), looks)
    answers = bands[0, 1].secondary_xaxis("top")
    answers.set_ticks([0, 1], ["no", "always"])
    answers.tick_params(length=0)
    answers.spines.top.set_visible(False)
    lowest = bands[-1, 1]
    lowest.set_xlim(min(-0.25, table.low.min() - 0.05), 1.05)
    lowest.set_xlabel(textwrap.fill(DIFFERENCE, min(38, characters - 4)))
    lowest.spines.bottom.set_visible(True)
    lowest.tick_params(bottom=True)
    keys = [Line2D([], [], label=label, **look) for label, look in looks.values()]
    # Blank keys fill the last column, so that each learner has a column of its own.
    keys += [Line2D([], [], linestyle="", label=" ")] * (-len(keys) % 3)
    page.legend(handles=keys, loc="outside lower center", ncols=2 if is_narrow else len(keys) // 3)
    return page


def _looks(scorers: list[str]) -> Looks:
    """A learner's null and its untrained network lie under it, and have its marker."""
    looks: Looks = {}
    for name, colour, marker in zip(learners_in(scorers), COLOURS, MARKERS, strict=False):
        title, look = title_of(name), {"color": colour, "marker": marker}
        thin = look | {"linewidth": 0.6, "markersize": 3}
        looks[name] = title, look | {"linewidth": 1.6, "markersize": 5}
        looks[name + NULL] = f"{title}: null", thin | {"markerfacecolor": "white"}
        if (untrained := untrained_name(name)) in scorers:
            looks[untrained] = f"{title}: untrained", thin | {"color": "0.55"}
    others = {name: (name, OTHER_LOOK) for name in scorers if name not in looks}
    return looks | others | {TEXT: ("Learner of the text", TEXT_LOOK)}


def _explain(axes: Axes, cell: CellAbout, characters: int) -> None:
    axes.set_axis_off()
    is_control = (cell.rule, cell.test) == cells.POSITIVE_CONTROL
    test = f"Tested on {TESTS[cell.test]}" + (" (positive control)" if is_control else "")
    example = f"language: “{cell.in_language}”\ntwin: “{cell.in_twin}”"
    title = axes.text(0, 1, cell.rule.capitalize(), weight="bold", va="top")
    below = partial(axes.annotate, xy=(0, 0), xytext=(0, -2), textcoords="offset points", va="top")
    tested = below(textwrap.fill(test, characters + 8), xycoords=title)
    below(example, xycoords=tested, style="italic", color="0.25")


def _draw(axes: Axes, rows: pd.DataFrame, looks: Looks) -> None:
    axes.set_facecolor("0.96")
    axes.axvline(0, color="0.15", linewidth=0.7, linestyle=":")
    axes.grid(axis="x", color="white")
    for place, (scorer, (_, look)) in enumerate(looks.items()):
        row = rows.loc[scorer]
        along = [row.low, row.difference, row.high]
        axes.plot(along, [place] * 3, markevery=[1], **look)
    learners = learners_in(looks)
    axes.set_yticks([list(looks).index(name) for name in learners], map(title_of, learners))
    axes.set_ylim(len(looks) - 0.4, -0.6)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.tick_params(bottom=False, left=False)
