"""Figures 1 and 2 of Kando & Miyao, with intervals."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.files import read_json
from speechsyntax.report.style import (
    COLOURS,
    MARKERS,
    PHENOMENA,
    in_paper_order,
    mark_chance,
    new_page,
    save_pages,
    shared_legend,
)
from speechsyntax.settings import CONTROLS, Figures
from speechsyntax.tables import read_result


def interval_note(table: pd.DataFrame) -> str:
    seeds = table.seeds.max()
    return (
        f"95% intervals over words and {seeds} seeds."
        if seeds > 1
        else "95% intervals over words; one seed."
    )


def figure1(accuracy: Path, style: Figures, path: Path) -> None:
    about, table = (
        read_json(accuracy / "about.json"),
        read_result(accuracy / "accuracy_over_seeds.csv"),
    )
    table = table[(table.split == about["split"]) & (table.phenomenon != "lexical")]
    apc, outside = table[table.scorer == "apc"], table[~table.scorer.isin(["apc", *CONTROLS])]
    models = list(outside.scorer.unique())
    page, panels = _panels(about, style, f"Bars: {interval_note(apc)}", len(models))
    phenomena = in_paper_order(apc.phenomenon)
    span = max(apc.n.max() - apc.n.min(), 1)
    margin = span * (0.04 + 0.004 * len(phenomena)) if apc.n.nunique() > 1 else 0.3
    limits = (apc.n.min() - margin, apc.n.max() + margin)
    for place, phenomenon in enumerate(phenomena):
        dodge, look = place - (len(phenomena) - 1) / 2, _look(place, phenomenon)
        for axes, corpus in zip(panels, about["corpora"], strict=False):
            own = apc[(apc.corpus == corpus) & (apc.phenomenon == phenomenon)]
            _with_bars(axes, own.n + dodge * span * 0.008, own, look)
            axes.set(xticks=own.n, xlim=limits, xlabel="n (frames predicted ahead)")
        if models:
            own = outside[outside.phenomenon == phenomenon]
            _with_bars(
                panels[-1],
                np.arange(len(own)) + dodge * 0.1,
                own,
                look | {"linestyle": "", "label": None},
            )
    if models:
        panels[-1].set(title="Other\nmodels", xlim=(-0.6, len(models) - 0.4))
        panels[-1].set_xticks(range(len(models)), models, rotation=30 * (len(models) > 1))
    shared_legend(page, panels, 4)
    save_pages([page], path)


def figure2(trajectory: Path, style: Figures, path: Path) -> None:
    about, table = read_json(trajectory / "about.json"), read_result(trajectory / "trajectory.csv")
    page, panels = _panels(about, style, f"n\xa0=\xa0{table.n[0]}. Bands: {interval_note(table)}")
    for axes, corpus in zip(panels, about["corpora"], strict=True):
        for place, phenomenon in enumerate(in_paper_order(table.phenomenon)):
            own = table[(table.corpus == corpus) & (table.phenomenon == phenomenon)]
            look = _look(place, phenomenon)
            axes.plot(own.step, own.accuracy, markevery=max(1, len(own) // 10), **look)
            axes.fill_between(
                own.step, own.low, own.high, color=look["color"], alpha=0.1, linewidth=0
            )
        axes.set_xlabel("Training step")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    shared_legend(page, panels, 4)
    save_pages([page], path)


def _panels(
    about: dict[str, Any], style: Figures, note: str, models: int = 0
) -> tuple[SubFigure, list[Axes]]:
    page = new_page(style, 3.1, f"{about['caption']} {note}")
    widths = [1.0] * len(about["corpora"]) + [0.1 + 0.15 * models] * bool(models)
    panels = list(page.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0])
    for axes, (name, corpus) in zip(panels, about["corpora"].items(), strict=False):
        axes.set_title(f"{name}\n{corpus['label']}")
    for axes in panels:
        mark_chance(axes)
    panels[0].set_ylabel(f"Accuracy ({about['split']})")
    return page, panels


def _look(place: int, phenomenon: str) -> dict[str, Any]:
    is_agreement = phenomenon.endswith("agreement")
    return {
        "label": PHENOMENA.get(phenomenon, phenomenon.strip("_")),
        "color": COLOURS[place % len(COLOURS)],
        "marker": MARKERS[place % len(MARKERS)],
        "markersize": 3,
        "linestyle": "--" if is_agreement else "-",
        "linewidth": 0.8 if is_agreement else 1.5,
        "zorder": 2 if is_agreement else 3,
    }


def _with_bars(axes: Axes, x: Any, rows: pd.DataFrame, look: dict[str, Any]) -> None:
    axes.vlines(x, rows.low, rows.high, color=look["color"], linewidth=0.6, alpha=0.6)
    axes.plot(x, rows.accuracy, **look)
