"""probes.pdf: a panel for each phenomenon, with accuracy against the layer."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from speechsyntax.config.schema import Figures
from speechsyntax.evaluation.samples import quoted
from speechsyntax.evaluation.scorers import Role
from speechsyntax.features.shards import amount_of, hours_heard
from speechsyntax.figures.style import (
    in_pages,
    in_paper_order,
    in_words,
    interval_note,
    look_of,
    mark_chance,
    names_in,
    new_page,
    panels_for,
    rows_for,
    shared_legend,
)
from speechsyntax.models.family import untrained_name
from speechsyntax.probes.about import LOG_MEL, ProbeStudy
from speechsyntax.probes.folds import CLIPS, SENTENCES, WORDS

MODELS_ON_A_PAGE = 4


def probes_figure(table: pd.DataFrame, study: ProbeStudy, style: Figures) -> list[SubFigure]:
    table, pages = table.assign(model=names_in(table[["scorer", "corpus", "n", "role"]])), []
    for pair_set in study.pair_sets:
        rows = table[table.split == pair_set.name]
        caption = _caption(rows, study)
        learners = list(rows.model[rows.role == Role.LEARNER].unique())
        pages += [
            _page(rows, models, phenomena, caption, style)
            for models in in_pages(learners, MODELS_ON_A_PAGE)
            for phenomena in in_pages(in_paper_order(rows.phenomenon))
        ]
    return pages


def _page(
    table: pd.DataFrame, models: list[str], phenomena: list[str], caption: str, style: Figures
) -> SubFigure:
    page = new_page(style, 1.1 + 1.7 * rows_for(phenomena), caption)
    page.suptitle("Can grammaticality be read out of a layer?", weight="bold", size="large")
    panels = panels_for(page, phenomena, style, "Layer", "The probe’s accuracy")
    layers = table.layer[table.model.isin(models)]
    for axes, phenomenon in zip(panels, phenomena, strict=True):
        rows = table[table.phenomenon == phenomenon]
        for place, model in enumerate(models):
            dodge = (place - (len(models) - 1) / 2) * 0.14
            _draw(axes, rows.assign(x=rows.layer + dodge), model, look_of(place))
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


def _caption(table: pd.DataFrame, study: ProbeStudy) -> str:
    corpora = [
        f"{name}: {amount_of(hours_heard(split))} of {speech}"
        for (name, speech), split in zip(study.corpora.items(), study.splits, strict=True)
    ]
    heard = f"Ours were trained on {'; '.join(corpora)}. " if corpora else ""
    sentences = [
        "A probe is taught to pick the grammatical clip from a layer's mean state, and is tested "
        "on other pairs.",
        *_on_folds(table),
        "A ringed layer is above chance and leads both baselines, allowing for the number of "
        "layers and phenomena.",
        *study.models,
        f"{heard}Probed with {table.data.iloc[0]}. Bars: {interval_note(table)}",
    ]
    return " ".join(sentences)


def _on_folds(table: pd.DataFrame) -> Iterator[str]:
    shared = dict.fromkeys(" ".join(table.shared_words.dropna()).split())
    but = f" but {quoted(shared, 8)}" if shared else ""
    sentences = {
        WORDS: f"those share no word with the ones that taught it{but}.",
        SENTENCES: "those share words with the ones that taught it, but no sentence.",
        CLIPS: "the sentences are not known, so those may be the same sentences in other clips.",
    }
    kinds = table[table.held_out.isin(sentences)].groupby("held_out").phenomenon.unique()
    for held_out, phenomena in kinds.items():
        where = in_words(", ".join(phenomena)) if len(kinds) > 1 else "every panel"
        yield f"In {where}, {sentences[str(held_out)]}"
