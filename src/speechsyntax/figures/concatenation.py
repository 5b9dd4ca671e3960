"""concatenation.pdf: a page for each experiment, and the outputs that it shows as WAVs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import SubFigure
from scipy import signal

from speechsyntax.config.schema import SAMPLE_RATE, Experiment, Figures
from speechsyntax.figures.style import COLOURS, MARKERS, new_page, shared_legend, stacked
from speechsyntax.gan.listening.calibration import accuracy_on_words, read_calibrations
from speechsyntax.gan.listening.rates import WORD_MEASURES, training_outputs, with_measures
from speechsyntax.gan.listening.readings import SATURATED
from speechsyntax.gan.listening.sweep_audio import read_output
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
from speechsyntax.io.wav import write_wav
from speechsyntax.papers.begus_lu_wang.about import GanAbout, kind_of_gan

EXAMPLES = 3
MEASURES = {
    "intelligible": "Any words",
    "multi_word": "Several words",
    "repetition": "Repetition",
    "withheld_pair": "Withheld pair",
    "several_bursts": "Several bursts",
    "saturated": "Saturated",
}
# The last measure of each row needs no listener.
ROWS = {TRANSCRIBER: ("", "several_bursts"), RECOGNISER: (f"{RECOGNISER}_", "saturated")}
CONDITIONS = {
    TRAINED: "Code pushed",
    SURROGATE: "Its surrogates",
    NOISE: "Noise inputs pushed instead",
    UNTRAINED: "Untrained generator",
}
EXAMPLE_COLUMNS = [
    "file", "experiment", "code", "sample", "transcript", "labelled_by", "times", "of", "seed",
    "recogniser_transcript", "saturated",
]  # fmt: skip
TRANSCRIPTS_SHOWN = 8


def choose_examples(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """By rule, not by ear: of each kind, the first output of the commonest code and transcript.

    A saturated output is neither counted nor shown, unless there is no other.
    """
    rows = with_measures(outputs[outputs.condition == TRAINED], experiment.withheld)
    rows["of"] = rows.groupby(["seed", "code"]).code.transform("size")
    rows = rows if rows.saturated.all() else rows[~rows.saturated]
    rows["times"] = rows.groupby(["seed", "code", "transcript"]).code.transform("size")
    ranked = rows.sort_values(["intelligible", "times"], ascending=False, kind="stable")
    negative = ranked[ranked.signed_size < 0]
    kinds = [
        training_outputs(ranked, experiment, 1.0),
        ranked[ranked.withheld_pair] if experiment.withheld else negative[negative.words == 2],
        ranked[ranked.words > 2],
        ranked[ranked.repetition],
        negative,
        training_outputs(ranked, experiment, PURITY_SIZE),
        ranked,
    ]
    return (
        pd.concat([kind.head(1) for kind in kinds])
        .drop_duplicates(["seed", "code", "sample"])
        .head(EXAMPLES)
    )


def concatenation_figure(
    outputs: pd.DataFrame,
    tables: Mapping[str, Path],
    about: GanAbout,
    style: Figures,
    audio_folder: Path,
) -> list[SubFigure]:
    """A page for each experiment; writes its examples too. `tables` are by their file names."""
    read = [read_result(tables[name]) for name in ("code_words.csv", "concatenation_rates.csv")]
    pages, listed = [], []
    for name, experiment in about.experiments.items():
        heard, purity, rates = (table[table.experiment == name] for table in (outputs, *read))
        caption = _caption(about, name, heard, read_calibrations(tables, name))
        pages.append(new_page(style, 8.6, caption))
        top, middle, bottom = stacked(pages[-1], [1.05, 1.65, 1.1])
        seeds = about.seeds[name]
        which = f" (seed {seeds[0]})" if seeds[1:] else ""  # a code's word differs between seeds
        top.suptitle(f"{name}: what each training code says{which}", weight="bold")
        _draw_purity(top, purity[purity.seed == seeds[0]])
        middle.suptitle("Share of outputs against the code's sign and size", weight="bold")
        _draw_rates(middle, rates)
        bottom.suptitle(
            "Examples, each from the code that gives its kind most often", weight="bold"
        )
        examples = choose_examples(heard, experiment)
        examples["file"] = [f"{name}-{place + 1}.wav" for place in range(len(examples))]
        panels = bottom.subplots(
            2, len(examples), sharex=True, sharey="row", squeeze=False, height_ratios=[1, 2.5]
        )
        for (wave, spectrum), example in zip(panels.T, examples.itertuples(), strict=True):
            audio = read_output(Path(example.audio), example.start_seconds, experiment.samples)
            write_wav(audio_folder / example.file, audio)
            _draw_sound(wave, spectrum, audio, _title(example, len(seeds)))
        panels[1, 0].set_ylabel("kHz")
        listed.append(examples)
    write_table(pd.concat(listed)[EXAMPLE_COLUMNS], audio_folder / "examples.csv")
    return pages


def _title(example: Any, seeds: int) -> str:
    lines = [
        f"{example.code}, seed {example.seed}" if seeds > 1 else example.code,
        f"{example.transcript} ({example.times} of {example.of})",
        example.recogniser_transcript and f"{RECOGNISER}: {example.recogniser_transcript}",
        "saturated, as every output is" if example.saturated else "",
    ]
    return "\n".join(filter(None, lines))


def _caption(
    about: GanAbout, name: str, outputs: pd.DataFrame, calibrations: Mapping[str, pd.DataFrame]
) -> str:
    experiment, seeds = about.experiments[name], len(about.seeds[name])
    typed = (outputs.labelled_by == USER_LABELLED).sum()
    tested_on = calibrations[TRANSCRIBER].tested_on.iloc[0]
    accuracies = [
        f"{accuracy_on_words(table):.2f} for the {who}" for who, table in calibrations.items()
    ]
    return (
        f"{kind_of_gan(experiment)} of width {about.width}, trained for {experiment.steps:,} steps "
        f"on {about.data}: {', '.join(experiment.words)}. Transcripts are model-labelled"
        f"{f', but for {typed:,} that people typed in the transcriber’s place' if typed else ''}. "
        f"They are the transcriber's unless marked. On {tested_on}, "
        f"the accuracy for one to three words is {' and '.join(accuracies)}. A surrogate keeps an "
        "output's first burst of sound, and has matched noise for the rest. An output with over "
        f"{SATURATED:.0%} of its samples at full scale is saturated, and in the middle panels it "
        "counts as having no words. Bars: 95% intervals over codes"
        f"{f', noise and {seeds} seeds' if seeds > 1 else ' and noise; one seed'}."
    )


def _draw_purity(part: SubFigure, purity: pd.DataFrame) -> None:
    common = purity.groupby("transcript").share.sum().nlargest(TRANSCRIPTS_SHOWN).index
    purity = purity.assign(
        transcript=purity.transcript.where(purity.transcript.isin(common), "(other)")
    )
    for axes, (scale, rows) in zip(part.subplots(1, 2), purity.groupby("scale"), strict=True):
        shares = rows.pivot_table("share", "code", "transcript", "sum", fill_value=0)
        codes = sorted(shares.index, reverse=True)
        shares = shares.reindex(codes, columns=sorted(purity.transcript.unique()), fill_value=0)
        labels = shares.map(lambda share: f"{share:.2f}" if share else "")
        seaborn.heatmap(
            shares, ax=axes, vmin=0, vmax=1, cmap="Blues", cbar=False, annot=labels, fmt="",
            annot_kws={"size": "x-small"}, linewidths=0.5, xticklabels=False, yticklabels=True,
        )  # fmt: skip
        axes.set_xticks(np.arange(shares.shape[1]) + 0.5, shares.columns, rotation=30, ha="right")
        axes.tick_params(axis="y", rotation=0)
        axes.set(
            xlabel="", ylabel="", title="As in training" if scale == 1 else f"Scaled by {scale:g}"
        )


def _draw_rates(part: SubFigure, rates: pd.DataFrame) -> None:
    heard = [name for name in WORD_MEASURES if (rates.measure == name).any()]
    grid = part.subplots(len(ROWS), len(heard) + 1, sharex=True, sharey="col")
    for panels, (listener, (prefix, unheard)) in zip(grid, ROWS.items(), strict=True):
        for axes, measure in zip(panels, heard, strict=False):
            if f"{prefix}rate" in rates:
                _draw_rate(axes, rates, measure, prefix)
            else:
                axes.set_title(f"No {listener}")
        _draw_rate(panels[-1], rates, unheard, "")
        panels[0].set_ylabel(f"By the {listener}")
        panels[-1].set_ylabel("With no listener")

    sizes = sorted(rates.signed_size.unique())
    labels = [f"{size:g}".replace("-", "−") for size in sizes]
    is_crowded = len(sizes) * len(heard) > 18
    for axes, measure in zip(grid[-1], [*heard, "saturated"], strict=True):
        axes.set_xticks(range(len(sizes)), labels, rotation=90 if is_crowded else 0)
        highest = rates[rates.measure == measure].filter(like="high").max(axis=None)
        top = 1 if measure in ("intelligible", "saturated") else max(0.2, highest)
        axes.set(ylim=(-0.03 * top, 1.03 * top), xlabel="Sign and size")
    shared_legend(part, list(grid.flat), len(CONDITIONS))


def _draw_rate(axes: Axes, rates: pd.DataFrame, measure: str, prefix: str) -> None:
    sizes = sorted(rates.signed_size.unique())
    for place, (condition, label) in enumerate(CONDITIONS.items()):
        rows = rates[(rates.measure == measure) & (rates.condition == condition)]
        x, colour = np.searchsorted(sizes, rows.signed_size) + (place - 1.5) * 0.13, COLOURS[place]
        axes.vlines(x, rows[f"{prefix}low"], rows[f"{prefix}high"], color=colour, linewidth=0.7)
        for side in (rows.signed_size < 0, rows.signed_size > 0):
            y, line = rows[f"{prefix}rate"][side], MARKERS[place] + "-"
            axes.plot(x[side], y, line, color=colour, markersize=2.5, linewidth=1, label=label)
    axes.axvline(len(sizes) / 2 - 0.5, color="0.8", linewidth=0.7)
    axes.set_title(MEASURES[measure])


def _draw_sound(wave: Axes, spectrum: Axes, audio: np.ndarray, title: str) -> None:
    times = np.arange(len(audio)) / SAMPLE_RATE
    wave.plot(times, audio, color="black", linewidth=0.3, rasterized=True)
    wave.set(title=title, ylim=(-1, 1))
    # Broadband and pre-emphasised, as phoneticians read them.
    *_, power = signal.spectrogram(np.diff(audio), SAMPLE_RATE, "hann", 128, 112, 512)
    level = 10 * np.log10(power + 1e-14)
    extent = (0, len(audio) / SAMPLE_RATE, 0, SAMPLE_RATE / 2000)
    shades = Normalize(level.max() - 55, level.max() + 1)
    spectrum.imshow(level, "Greys", shades, origin="lower", aspect="auto", extent=extent)
    spectrum.set_xlabel("Time (s)")
