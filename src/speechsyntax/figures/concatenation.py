"""concatenation.pdf: for each experiment, a page with the result and a page with the rest."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from speechsyntax.config.schema import SAMPLE_RATE, Experiment, Figures
from speechsyntax.figures.spectrograms import EXAMPLE_COLUMNS, choose_examples, draw_examples
from speechsyntax.figures.style import COLOURS, look_of, new_page, shared_legend, stacked
from speechsyntax.gan.listening.calibration import accuracy_on_words, read_calibrations
from speechsyntax.gan.listening.rates import WORD_MEASURES, first_words, training_outputs
from speechsyntax.gan.listening.transcripts import (
    NOISE,
    RECOGNISER,
    SURROGATE,
    TRAINED,
    TRANSCRIBER,
    UNTRAINED,
    USER_LABELLED,
)
from speechsyntax.gan.model.codes import PURITY_SIZE
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.papers.begus_lu_wang.about import GanAbout, kind_of_gan

MEASURES = {
    "intelligible": "Any words",
    "multi_word": "Several words",
    "repetition": "A repeated word",
    "withheld_pair": "The withheld pair",
}
PREFIXES = {TRANSCRIBER: "", RECOGNISER: f"{RECOGNISER}_"}  # of each listener's columns
CONDITIONS = {
    TRAINED: "Code pushed",
    SURROGATE: "Its surrogates",
    NOISE: "Noise inputs pushed instead",
    UNTRAINED: "Untrained generator",
}


def concatenation_figure(
    outputs: pd.DataFrame,
    tables: Mapping[str, Path],
    about: GanAbout,
    style: Figures,
    audio_folder: Path,
) -> list[SubFigure]:
    """It writes its examples too. `tables` are by their file names."""
    read = [read_result(tables[name]) for name in ("concatenation_rates.csv", "code_effects.csv")]
    pages, listed = [], []
    for name, experiment in about.experiments.items():
        heard, rates, effects = (table[table.experiment == name] for table in (outputs, *read))
        data = _data(about, name, heard, read_calibrations(tables, name))
        examples = choose_examples(heard, experiment)
        examples["file"] = [f"{name}-{place + 1}.wav" for place in range(len(examples))]
        listed.append(examples)

        pages.append(new_page(style, 6.6, f"{data} {_method(about, name)}"))
        top, bottom = stacked(pages[-1], [1, 1.2])
        top.suptitle(f"{name}: what is said as the code is pushed", weight="bold")
        _draw_result(top, rates, experiment)
        bottom.suptitle(
            "Examples, each from the code that gives its kind most often", weight="bold"
        )
        draw_examples(bottom, examples, experiment.samples, audio_folder)

        pages.append(new_page(style, 6.6, f"{data} {_on_effects(effects, about.seeds[name][0])}"))
        top, bottom = stacked(pages[-1], [1, 1.6])
        top.suptitle(f"{name}: each training code's first word, and its place", weight="bold")
        _draw_first_words(top, heard[heard.seed == about.seeds[name][0]], experiment)
        bottom.suptitle("Every measure, by each listener", weight="bold")
        _draw_all_rates(bottom, rates)
    write_table(pd.concat(listed)[EXAMPLE_COLUMNS], audio_folder / "examples.csv")
    return pages


def _data(
    about: GanAbout, name: str, outputs: pd.DataFrame, calibrations: Mapping[str, pd.DataFrame]
) -> str:
    experiment, typed = about.experiments[name], (outputs.labelled_by == USER_LABELLED).sum()
    heard = ", alone and in pairs" if experiment.pairs else ", one at a time"
    if experiment.withheld:
        heard += f", but never {' with '.join(experiment.withheld)}"
    tested_on = calibrations[TRANSCRIBER].tested_on.iloc[0]
    accuracies = [
        f"{accuracy_on_words(own):.0%} for the {who}" for who, own in calibrations.items()
    ]
    return (
        f"{kind_of_gan(experiment)} of width {about.width}, trained for {experiment.steps:,} steps "
        f"on {about.data}: {', '.join(experiment.words)}{heard}. Transcripts are model-labelled"
        f"{f', but for {typed:,} that people typed in the transcriber’s place' if typed else ''}. "
        f"They are the transcriber's unless marked. On {tested_on}, the accuracy is "
        f"{' and '.join(accuracies)}."
    )


def _method(about: GanAbout, name: str) -> str:
    seeds = len(about.seeds[name])
    return (
        "Each point is over every pattern of code entries, set to that value. A surrogate keeps an "
        "output's first word, and has matched noise for the rest. Bars: 95% intervals over codes"
        f"{f', noise and {seeds} seeds' if seeds > 1 else ' and noise; one seed'}."
    )


def _on_effects(effects: pd.DataFrame, seed: int) -> str:
    text = f"Above, each mark is an output of seed {seed}."
    for row in effects[(effects.seed == seed) & (effects.scale == 1)].itertuples():
        text += (
            f" As in training, its code sets the word by {row.sets_word:.2f} and the place by "
            f"{row.sets_place:.2f}, where 0 is chance and 1 is wholly."
        )
    return text


def _draw_result(part: SubFigure, rates: pd.DataFrame, experiment: Experiment) -> None:
    """Several words are news only from a model that has heard none together."""
    measures = ["withheld_pair", "repetition"] if experiment.pairs else ["multi_word"]
    measures = [measure for measure in measures if measure in set(rates.measure)]
    panels = list(part.subplots(1, len(measures), sharey=True, squeeze=False).flat)
    for axes, measure in zip(panels, measures, strict=True):
        rows = rates[rates.measure == measure]
        _draw_rate(axes, rows, "")
        if (second := f"{PREFIXES[RECOGNISER]}rate") in rows:
            look = {
                "color": COLOURS[0],
                "linestyle": ":",
                "label": "Code pushed, by the recogniser",
            }
            _draw_sides(axes, rows[rows.condition == TRAINED], second, 0, **look)
        axes.set(title=MEASURES[measure], xlabel="The code's value (in training, 1)")
    panels[0].set_ylabel("Share of outputs")
    _scale(panels[0], rates[rates.measure.isin(measures)])
    shared_legend(part, panels, 3)


def _draw_all_rates(part: SubFigure, rates: pd.DataFrame) -> None:
    measures = [name for name in WORD_MEASURES if name in set(rates.measure)]
    listeners = {name: prefix for name, prefix in PREFIXES.items() if f"{prefix}rate" in rates}
    grid = part.subplots(len(listeners), len(measures), sharex=True, sharey="col", squeeze=False)
    for panels, (listener, prefix) in zip(grid, listeners.items(), strict=True):
        for axes, measure in zip(panels, measures, strict=True):
            _draw_rate(axes, rates[rates.measure == measure], prefix)
            _scale(axes, rates[rates.measure == measure])
            axes.set_title(MEASURES[measure])
        panels[0].set_ylabel(f"By the {listener}")
    for axes in grid[-1]:
        axes.set_xlabel("The code's value")
        axes.tick_params(axis="x", rotation=90)
    shared_legend(part, list(grid.flat), len(CONDITIONS))


def _draw_rate(axes: Axes, rates: pd.DataFrame, prefix: str) -> None:
    for place, (condition, label) in enumerate(CONDITIONS.items()):
        rows = rates[rates.condition == condition].sort_values("signed_size")
        shift, width = 0.07 * place, 1.8 if condition == TRAINED else 0.8
        ends = rows[f"{prefix}low"], rows[f"{prefix}high"]
        axes.vlines(np.arange(len(rows)) + shift, *ends, color=COLOURS[place], linewidth=0.7)
        look = look_of(place) | {"markersize": 2 + width, "linewidth": width, "label": label}
        _draw_sides(axes, rows, f"{prefix}rate", shift, **look)
    axes.axvline((len(rows) - 1) / 2, color="0.8", linewidth=0.7)
    axes.set_xticks(range(len(rows)), [f"{size:+g}".replace("-", "−") for size in rows.signed_size])


def _draw_sides(axes: Axes, rows: pd.DataFrame, column: str, shift: float, **look: Any) -> None:
    """No line crosses zero, where nothing was measured."""
    rows = rows.sort_values("signed_size")
    for side in (rows.signed_size < 0, rows.signed_size > 0):
        axes.plot(np.flatnonzero(side) + shift, rows[column][side], **look)


def _scale(axes: Axes, rates: pd.DataFrame) -> None:
    top = max(0.2, rates.filter(like="high").max(axis=None))
    axes.set_ylim(-0.03 * top, 1.03 * top)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def _draw_first_words(part: SubFigure, outputs: pd.DataFrame, experiment: Experiment) -> None:
    panels, words = list(part.subplots(1, 2)), sorted(experiment.words)
    for axes, scale in zip(panels, (1.0, PURITY_SIZE), strict=True):
        rows = training_outputs(outputs, experiment, scale)
        codes, heard = sorted(set(rows.code)), first_words(rows)
        for place, word in enumerate(words):
            own, shift = heard[heard.word == word], 0.6 * ((place + 0.5) / len(words) - 0.5)
            heights = np.searchsorted(codes, own.code) + shift
            axes.plot(own.time, heights, linestyle="", markersize=3, label=word, **look_of(place))
        axes.set_yticks(range(len(codes)), codes)
        axes.hlines(np.arange(1, len(codes)) - 0.5, 0, 3, color="0.85", linewidth=0.5)
        axes.set(
            title="As in training" if scale == 1 else f"Scaled by {scale:g}",
            xlabel="The word's middle (s)",
            xlim=(0, experiment.samples / SAMPLE_RATE),
            ylim=(-0.5, len(codes) - 0.5),
        )
    shared_legend(part, panels, min(len(words), 8))
