"""controls.pdf: APC against its controls, with a page for each corpus and few phenomena."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.evaluation.plots.style import (
    COLOURS,
    MARKERS,
    characters_across,
    in_pages,
    in_paper_order,
    mark_chance,
    new_page,
    save_pages,
    shared_legend,
    stacked,
    title_of,
)
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result
from speechsyntax.papers.kando_miyao.figures import interval_note
from speechsyntax.settings.schema import CONTROLS, Figures

COLUMNS = 3
PANELS_ON_A_PAGE = 9
NAMES = {
    "apc": "APC",
    "copy": "copy the frame",
    "duration": "longer clip wins",
    "reversed": "reversed speech",
}


def controls_figure(accuracy: Path, preferred_n: int, style: Figures, path: Path) -> None:
    about, table = (
        read_json(accuracy / "about.json"),
        read_result(accuracy / "accuracy_over_seeds.csv"),
    )
    table, profiles = table[table.split == about["split"]], read_result(accuracy / "profiles.csv")
    n = preferred_n if (profiles.n == preferred_n).any() else profiles.n.min()
    profiles = profiles[profiles.n == n]
    pages = [
        _page(table, profiles, corpus, phenomena, about, style)
        for corpus in about["corpora"]
        for phenomena in in_pages(in_paper_order(table.phenomenon), PANELS_ON_A_PAGE)
    ]
    save_pages(pages, path)


def _page(
    table: pd.DataFrame,
    profiles: pd.DataFrame,
    corpus: str,
    phenomena: list[str],
    about: dict[str, Any],
    style: Figures,
) -> SubFigure:
    scorers = list(dict.fromkeys(["apc", *CONTROLS, *table.scorer]))
    syntactic = [name for name in phenomena if name in about["phenomena"]]
    heights = [
        1.45 * -(-len(phenomena) // COLUMNS) + 0.7,
        1.2 * -(-len(syntactic) // COLUMNS) + 0.4,
    ]
    caption = (
        f"{about['caption']} Bands, for APC: {interval_note(table)} "
        "Below, a value above zero favours the grammatical sentence."
    )
    page = new_page(style, sum(heights), caption)
    upper, lower = stacked(page, heights)

    upper.suptitle(f"{corpus}: APC and its controls", weight="bold")
    labels = "n (frames predicted ahead)", f"Accuracy ({about['split']})"
    panels = _grid(upper, phenomena, style, *labels)
    for axes, phenomenon in zip(panels, phenomena, strict=True):
        mark_chance(axes)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        own = table[(table.phenomenon == phenomenon) & (table.corpus.fillna(corpus) == corpus)]
        _draw(axes, own, scorers, "n", "accuracy")
    shared_legend(upper, panels, 4)

    if syntactic:
        lower.suptitle(f"Where the errors differ, at n = {profiles.n.iloc[0]}", weight="bold")
        labels = "Position in the utterance", "Extra error if\nungrammatical"
        for axes, phenomenon in zip(
            _grid(lower, syntactic, style, *labels), syntactic, strict=True
        ):
            mark_chance(axes, 0)
            own = profiles[(profiles.phenomenon == phenomenon) & (profiles.corpus == corpus)]
            _draw(axes, own, scorers, "position", "gap")
    return page


def _grid(part: SubFigure, phenomena: list[str], style: Figures, x: str, y: str) -> list[Axes]:
    columns = min(COLUMNS, len(phenomena))
    panels = list(
        part.subplots(-(-len(phenomena) // columns), columns, sharey=True, squeeze=False).flat
    )
    for place, axes in enumerate(panels):
        if place >= len(phenomena):
            axes.remove()
            continue
        axes.set_title(title_of(phenomena[place], characters_across(style, columns) - 3))
        axes.set(
            xlabel=x if place + columns >= len(phenomena) else "",
            ylabel="" if place % columns else y,
        )
    return panels[: len(phenomena)]


def _draw(axes: Axes, rows: pd.DataFrame, scorers: list[str], x: str, y: str) -> None:
    for place, scorer in enumerate(scorers):
        own, label = rows[rows.scorer == scorer], NAMES.get(scorer, scorer)
        colour = COLOURS[(place - 1) % len(COLOURS)] if place else "black"
        if own.empty:
            continue
        if own[x].isna().all():  # it has no n
            axes.axhline(own[y].iloc[0], color=colour, linestyle="--", linewidth=1, label=label)
            continue
        size = 0 if x == "position" else 5 if len(own) == 1 else 2.5
        look: dict[str, Any] = {
            "marker": MARKERS[place % len(MARKERS)],
            "markersize": size,
            "linewidth": 0.9 if place else 1.5,
        }
        axes.plot(own[x], own[y], color=colour, label=label, zorder=2 if place else 3, **look)
        if not place and len(own) > 1:
            axes.fill_between(own[x], own.low, own.high, color=colour, alpha=0.12, linewidth=0)
        elif not place:
            axes.vlines(own[x], own.low, own.high, color=colour, alpha=0.12, linewidth=12)
