"""concatenation.pdf: a page for each experiment, and the outputs that it shows as WAVs."""

from pathlib import Path

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from scipy import signal

from speechsyntax.evaluation.plots.style import (
    COLOURS,
    MARKERS,
    new_page,
    shared_legend,
    stacked,
)
from speechsyntax.gan.codes import PURITY_SIZE
from speechsyntax.gan.rates import training_outputs, with_measures
from speechsyntax.gan.sweep_audio import read_output
from speechsyntax.gan.transcripts import USER_LABELLED
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.papers.begus_lu_wang.about import GanAbout
from speechsyntax.settings.schema import SAMPLE_RATE, Experiment, Figures
from speechsyntax.store.records import load_record

MEASURES = {
    "intelligible": "Any words",
    "multi_word": "Two or more words",
    "repetition": "A repeated word",
    "withheld_pair": "The withheld pair",
}
CONDITIONS = {
    "trained": "Code pushed",
    "noise": "Noise inputs pushed instead",
    "untrained": "Untrained generator",
}
EXAMPLES = 3
TRANSCRIPTS_SHOWN = 8


def concatenation_figure(tables: Path, style: Figures, audio_folder: Path) -> list[SubFigure]:
    about = load_record(tables / "about.json", GanAbout)
    outputs = pd.read_parquet(tables / "outputs.parquet")
    read = [
        read_result(tables / f"{name}.csv")
        for name in ("code_words", "concatenation_rates", "calibration")
    ]
    pages, listed = [], []
    for name, experiment in about.experiments.items():
        own, purity, rates, calibration = (
            table[table.experiment == name] for table in (outputs, *read)
        )
        pages.append(new_page(style, 7.2, _caption(about, experiment, own, calibration)))
        top, middle, bottom = stacked(pages[-1], [1.15, 1, 1.05])
        top.suptitle(f"{name}: what each training code says", weight="bold")
        _draw_purity(top, purity)
        middle.suptitle("Share of outputs against the code's sign and size", weight="bold")
        _draw_rates(middle, rates)
        bottom.suptitle(
            "Examples, each from the code that gives its kind most often", weight="bold"
        )
        examples = choose_examples(own, experiment)
        panels = bottom.subplots(
            2, len(examples), sharex=True, sharey="row", squeeze=False, height_ratios=[1, 2.5]
        )
        for place, example in enumerate(examples.itertuples()):
            audio = read_output(Path(example.audio), example.start_seconds, experiment.samples)
            write_wav(audio_folder / f"{name}-{place + 1}.wav", audio)
            title = f"{example.transcript}\n{example.code}: {example.times} of {example.of}"
            _draw_sound(panels[0, place], panels[1, place], audio, title)
        panels[1, 0].set_ylabel("kHz")
        listed.append(
            examples.assign(file=[f"{name}-{place + 1}.wav" for place in range(len(examples))])
        )
    columns = ["file", "experiment", "code", "sample", "transcript", "labelled_by", "times", "of"]
    write_table(pd.concat(listed)[columns], audio_folder / "examples.csv")
    return pages


def choose_examples(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """By rule, not by ear: of each kind, the first output of the commonest code and transcript."""
    own = with_measures(outputs[outputs.condition == "trained"], experiment.withheld)
    own["times"] = own.groupby(["code", "transcript"]).code.transform("size")
    own["of"] = own.groupby("code").code.transform("size")
    ranked = own.sort_values(["intelligible", "times"], ascending=False, kind="stable")
    negative = ranked[ranked.signed_size < 0]
    kinds = [
        training_outputs(ranked, experiment, 1.0),
        ranked[ranked.withheld_pair] if experiment.withheld else negative[negative.words == 2],
        ranked[ranked.words > 2],
        ranked[ranked.repetition],
        negative,
        training_outputs(ranked, experiment, PURITY_SIZE),
    ]
    return (
        pd.concat([kind.head(1) for kind in kinds])
        .drop_duplicates(["code", "sample"])
        .head(EXAMPLES)
    )


def _caption(
    about: GanAbout, experiment: Experiment, outputs: pd.DataFrame, calibration: pd.DataFrame
) -> str:
    scores = calibration.set_index("kind")
    spoken = scores.loc[["1 word", "2 words", "3 words"]].mean(numeric_only=True)
    typed = (outputs.labelled_by == USER_LABELLED).sum()
    model = "fiwGAN" if experiment.code == "binary" else "ciwGAN"
    return (
        f"{model} of width {about.width}, trained for {experiment.steps:,} steps on "
        f"{about.data}: {', '.join(experiment.words)}. Transcripts are model-labelled"
        f"{f', but for {typed:,} by the user' if typed else ''}. On {scores.tested_on.iloc[0]} "
        f"the transcriber's accuracy is {spoken.exact:.2f} for items of one to three words, "
        f"{spoken.count_right:.2f} for counting them, {scores.exact['noise']:.2f} for rejecting "
        f"noise and {scores.exact['reversed speech']:.2f} for rejecting reversed speech. "
        "Bars: 95% intervals over codes and noise."
    )


def _draw_purity(part: SubFigure, purity: pd.DataFrame) -> None:
    common = purity.groupby("transcript").share.sum().nlargest(TRANSCRIPTS_SHOWN).index
    purity = purity.assign(
        transcript=purity.transcript.where(purity.transcript.isin(common), "(other)")
    )
    for axes, (scale, own) in zip(part.subplots(1, 2), purity.groupby("scale"), strict=True):
        shares = own.pivot_table("share", "code", "transcript", "sum", fill_value=0, sort=False)
        shares = shares.reindex(columns=sorted(purity.transcript.unique()), fill_value=0)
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
    measures = [measure for measure in MEASURES if (rates.measure == measure).any()]
    sizes = sorted(rates.signed_size.unique())
    panels = list(part.subplots(1, len(measures)))
    for axes, measure in zip(panels, measures, strict=True):
        for place, (condition, label) in enumerate(CONDITIONS.items()):
            own = rates[(rates.measure == measure) & (rates.condition == condition)]
            x = np.searchsorted(sizes, own.signed_size) + (place - 1) * 0.15
            axes.vlines(x, own.low, own.high, color=COLOURS[place], linewidth=0.7)
            for side in (own.signed_size < 0, own.signed_size > 0):
                axes.plot(
                    x[side],
                    own.rate[side],
                    MARKERS[place] + "-",
                    color=COLOURS[place],
                    markersize=2.5,
                    linewidth=1,
                    label=label,
                )
        axes.axvline(len(sizes) / 2 - 0.5, color="0.8", linewidth=0.7)
        labels = [f"{size:g}".replace("-", "−") for size in sizes]
        axes.set_xticks(range(len(sizes)), labels, rotation=90 * (len(sizes) * len(measures) > 24))
        top = (
            1 if measure == "intelligible" else max(0.2, rates[rates.measure == measure].high.max())
        )
        axes.set(
            title=MEASURES[measure],
            ylim=(-0.03 * top, 1.03 * top),
            xlabel="Value of the set entries",
        )
    shared_legend(part, panels, 3)


def _draw_sound(wave: Axes, spectrum: Axes, audio: np.ndarray, title: str) -> None:
    seconds = len(audio) / SAMPLE_RATE
    wave.plot(
        np.arange(len(audio)) / SAMPLE_RATE, audio, color="black", linewidth=0.3, rasterized=True
    )
    wave.set(title=title, ylim=(-1, 1))
    # Broadband and pre-emphasised, as phoneticians read them.
    *_, power = signal.spectrogram(np.diff(audio), SAMPLE_RATE, "hann", 128, 112, 512)
    level = 10 * np.log10(power + 1e-14)
    extent = (0, seconds, 0, SAMPLE_RATE / 2000)
    spectrum.imshow(
        level,
        "Greys",
        origin="lower",
        aspect="auto",
        extent=extent,
        vmin=level.max() - 55,
        vmax=level.max() + 1,
    )
    spectrum.set_xlabel("Time (s)")
