"""controls.pdf: APC against its controls, with a page for each corpus and few phenomena."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.config.schema import CONTROLS, Figures
from speechsyntax.evaluation.tables import main_rows
from speechsyntax.figures.side_by_side import side_by_side
from speechsyntax.figures.style import (
    COLOURS,
    MARKERS,
    PANELS_ACROSS,
    in_pages,
    in_paper_order,
    interval_note,
    mark_chance,
    names_in,
    new_page,
    panels_for,
    shared_legend,
    stacked,
)
from speechsyntax.papers.kando_miyao.about import About, Shown

PANELS_ON_A_PAGE = 9
EITHER_WAY = "A control under 0.5 is as much of a shortcut as one above it. "
NAMES = {
    "apc": "APC",
    "copy": "copy (the current frame)",
    "duration": "duration (longer clip wins)",
    "loudness": "loudness (louder clip wins)",
    "edge_silence": "edge silence (more wins)",
    "reversed": "reversed (speech)",
}


def controls_figure(
    over_seeds: pd.DataFrame,
    profiles: pd.DataFrame,
    about: About,
    preferred_n: int | None,
    style: Figures,
) -> list[SubFigure]:
    table, profiles = main_rows(over_seeds), main_rows(profiles)
    n = preferred_n if (profiles.n == preferred_n).any() else profiles.n.min()
    pages = []
    for shown in about.shown:
        rows = table[table.split == shown.pair_set]
        gaps = profiles[(profiles.split == shown.pair_set) & (profiles.n == n)]
        if about.has_apc:
            rows = rows.assign(scorer=names_in(rows, without=["corpus", "n"]))
            pages += [
                _page(rows, gaps, corpus, phenomena, shown, style)
                for corpus in about.corpora
                for phenomena in in_pages(in_paper_order(rows.phenomenon), PANELS_ON_A_PAGE)
            ]
        else:
            pages += side_by_side(rows, "role", shown.caption, style)
    return pages


def _page(
    table: pd.DataFrame,
    profiles: pd.DataFrame,
    corpus: str,
    phenomena: list[str],
    shown: Shown,
    style: Figures,
) -> SubFigure:
    scorers = list(dict.fromkeys(["apc", *CONTROLS, *table.scorer]))
    syntactic = [name for name in phenomena if name in shown.phenomena]
    heights = [
        1.45 * -(-len(phenomena) // PANELS_ACROSS) + 0.7,
        1.2 * -(-len(syntactic) // PANELS_ACROSS) + 0.4,
    ]
    caption = (
        f"{shown.caption} Bands, for APC: {interval_note(table)} "
        f"{EITHER_WAY}In the lower panels, a value above zero favours the grammatical sentence."
    )
    page = new_page(style, sum(heights), caption)
    upper, lower = stacked(page, heights)

    upper.suptitle(f"{corpus}: APC and its controls", weight="bold")
    labels = "n (frames predicted ahead)", f"Accuracy ({shown.pair_set})"
    panels = panels_for(upper, phenomena, style, *labels)
    for axes, phenomenon in zip(panels, phenomena, strict=True):
        mark_chance(axes)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        rows = table[(table.phenomenon == phenomenon) & (table.corpus.fillna(corpus) == corpus)]
        _draw(axes, rows, scorers, "n", "accuracy")
    shared_legend(upper, panels, 3)

    if syntactic:
        lower.suptitle(f"Where the errors differ, at n = {profiles.n.iloc[0]}", weight="bold")
        labels = "Position in the utterance", "Extra error if\nungrammatical"
        for axes, phenomenon in zip(
            panels_for(lower, syntactic, style, *labels), syntactic, strict=True
        ):
            mark_chance(axes, 0)
            rows = profiles[(profiles.phenomenon == phenomenon) & (profiles.corpus == corpus)]
            _draw(axes, rows, scorers, "position", "gap")
    return page


def _draw(axes: Axes, rows: pd.DataFrame, scorers: list[str], x: str, y: str) -> None:
    for place, scorer in enumerate(scorers):
        points, label = rows[rows.scorer == scorer], NAMES.get(scorer, scorer)
        colour = COLOURS[(place - 1) % len(COLOURS)] if place else "black"
        if points.empty:
            continue
        if points[x].isna().all():  # it has no n
            axes.axhline(points[y].iloc[0], color=colour, linestyle="--", linewidth=1, label=label)
            continue
        size = 0 if x == "position" else 5 if len(points) == 1 else 2.5
        look: dict[str, Any] = {
            "marker": MARKERS[place % len(MARKERS)],
            "markersize": size,
            "linewidth": 0.9 if place else 1.5,
        }
        axes.plot(points[x], points[y], color=colour, label=label, zorder=2 if place else 3, **look)
        if not place and len(points) > 1:
            axes.fill_between(
                points[x], points.low, points.high, color=colour, alpha=0.12, linewidth=0
            )
        elif not place:
            axes.vlines(points[x], points.low, points.high, color=colour, alpha=0.12, linewidth=12)
