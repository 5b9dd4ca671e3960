"""probes.pdf: a panel for each phenomenon, with accuracy against the layer."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.config.schema import Figures
from speechsyntax.evaluation.scorers import Role
from speechsyntax.figures.style import (
    COLOURS,
    MARKERS,
    PANELS_ACROSS,
    in_pages,
    in_paper_order,
    mark_chance,
    names_in,
    new_page,
    panels_for,
    shared_legend,
)
from speechsyntax.io.tables import read_result
from speechsyntax.models.networks import untrained_name
from speechsyntax.probes.about import ABOUT, LOG_MEL, ProbesAbout
from speechsyntax.store.records import load_record

PANELS_ON_A_PAGE, MODELS_ON_A_PAGE = 9, 4


def probes_figure(folder: Path, style: Figures) -> list[SubFigure]:
    about, pages = load_record(folder / ABOUT, ProbesAbout), []
    table = read_result(folder / "probes.csv")
    table["model"] = names_in(table[["scorer", "corpus", "n", "role"]])
    for pair_set, caption in about.captions.items():
        own = table[table.split == pair_set]
        learners = list(own.model[own.role == Role.LEARNER].unique())
        pages += [
            _page(own, models, phenomena, caption, style)
            for models in in_pages(learners, MODELS_ON_A_PAGE)
            for phenomena in in_pages(in_paper_order(own.phenomenon), PANELS_ON_A_PAGE)
        ]
    return pages


def _page(
    table: pd.DataFrame, models: list[str], phenomena: list[str], caption: str, style: Figures
) -> SubFigure:
    page = new_page(style, 1.1 + 1.7 * -(-len(phenomena) // PANELS_ACROSS), caption)
    page.suptitle("Can grammaticality be read out of a layer?", weight="bold", size="large")
    panels = panels_for(page, phenomena, style, "Layer", "The probe’s accuracy")
    layers = table.layer[table.model.isin(models)]
    for axes, phenomenon in zip(panels, phenomena, strict=True):
        rows = table[table.phenomenon == phenomenon]
        for place, model in enumerate(models):
            dodge = (place - (len(models) - 1) / 2) * 0.14
            look = {"color": COLOURS[place], "marker": MARKERS[place]}
            _draw(axes, rows.assign(x=rows.layer + dodge), model, look)
        log_mel = rows.accuracy[rows.scorer == LOG_MEL].iloc[0]
        axes.axhline(log_mel, color="0.45", linewidth=1.2, zorder=1, label="Log-mels")
        axes.plot([], [], "--", color="0.45", linewidth=0.7, label="The same network, untrained")
        mark_chance(axes)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        if rows.accuracy.isna().all():
            axes.text(0.5, 0.75, "too few pairs", ha="center", transform=axes.transAxes)
        axes.set_xlim(layers.min() - 0.5, layers.max() + 0.5)
    panels[0].set_ylim(-0.02, 1.04)
    shared_legend(page, panels, 3)
    return page


def _draw(axes: Axes, rows: pd.DataFrame, model: str, look: dict[str, Any]) -> None:
    scorer, comma, rest = model.partition(",")
    before = untrained_name(scorer) + comma + rest
    trained, untrained = rows[rows.model == model], rows[rows.model == before]
    axes.plot(untrained.x, untrained.accuracy, "--", color=look["color"], linewidth=0.7)
    axes.vlines(trained.x, trained.low, trained.high, color=look["color"], linewidth=0.6, alpha=0.5)
    axes.plot(trained.x, trained.accuracy, markersize=3, linewidth=1.2, label=model, **look)
    counted = trained[trained.counts.eq(True)]
    axes.plot(counted.x, counted.accuracy, "o", color="0.1", fillstyle="none", markersize=7.5)
