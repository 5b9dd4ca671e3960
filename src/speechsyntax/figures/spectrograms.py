"""Examples of what a GAN says, as spectrograms with the words written on them."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import SubFigure
from scipy import signal

from speechsyntax.config.schema import SAMPLE_RATE, Experiment
from speechsyntax.gan.listening.rates import training_outputs, with_measures
from speechsyntax.gan.listening.sweep_audio import read_output
from speechsyntax.gan.listening.transcripts import RECOGNISER, TRAINED, words_in
from speechsyntax.io.wav import write_wav

EXAMPLES = 4
EXAMPLE_COLUMNS = [
    "file", "experiment", "code", "sample", "transcript", "labelled_by", "times", "of", "seed",
    "recogniser_transcript", "clipped",
]  # fmt: skip
HIGHEST_KHZ = 5


def choose_examples(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """By rule, not by ear: of each kind, an output of the commonest code and transcript.

    Those that both listeners hear alike come first, and then the least clipped.
    """
    rows = with_measures(outputs[outputs.condition == TRAINED], experiment.withheld)
    rows["of"] = rows.groupby(["seed", "code"]).code.transform("size")
    rows["times"] = rows.groupby(["seed", "code", "transcript"]).code.transform("size")
    rows["is_agreed"] = rows.transcript == rows.recogniser_transcript
    order = ["intelligible", "is_agreed", "times", "clipped"]
    ranked = rows.sort_values(order, ascending=[False, False, False, True], kind="stable")
    negative = ranked[ranked.signed_size < 0]
    two_words = negative[(negative.words == 2) & ~negative.repetition]
    kinds = [
        training_outputs(ranked, experiment, 1.0),
        ranked[ranked.withheld_pair] if experiment.withheld else two_words,
        ranked[ranked.repetition],
        ranked[ranked.words > 2],
        negative,
    ]
    chosen = pd.concat([*(kind.head(1) for kind in kinds), ranked.head(EXAMPLES)])
    return chosen.drop_duplicates(["seed", "code", "sample"]).head(EXAMPLES)


def draw_examples(part: SubFigure, examples: pd.DataFrame, samples: int, folder: Path) -> None:
    """Each is also written to its `file` in `folder`."""
    panels = part.subplots(math.ceil(len(examples) / 2), 2, sharex=True, sharey=True)
    for axes, example in zip(panels.flat, examples.itertuples(), strict=False):
        audio = read_output(Path(example.audio), example.start_seconds, samples)
        write_wav(folder / example.file, audio)
        _draw_sound(axes, audio)
        _write_words(axes, example)
        axes.label_outer()


def _draw_sound(axes: Axes, audio: np.ndarray) -> None:
    # Broadband, as phoneticians read them. Pre-emphasis would bring out the generator's hiss.
    *_, power = signal.spectrogram(audio, SAMPLE_RATE, "hann", 160, 128, 512)
    level = 10 * np.log10(power + 1e-14)
    extent = (0, len(audio) / SAMPLE_RATE, 0, SAMPLE_RATE / 2000)
    shades = Normalize(level.max() - 50, level.max() + 1)
    axes.imshow(level, "Greys", shades, origin="lower", aspect="auto", extent=extent)
    axes.set(xlabel="Time (s)", ylabel="kHz", ylim=(0, HIGHEST_KHZ))


def _write_words(axes: Axes, example: Any) -> None:
    second = example.recogniser_transcript and f"; {RECOGNISER}: {example.recogniser_transcript}"
    axes.set_title(
        f"{example.code}, seed {example.seed}: {example.times} of {example.of} outputs\n"
        f"{example.transcript}{second}"
    )
    if example.transcript == example.model_transcript:  # people's words have no times
        label = {"facecolor": "white", "edgecolor": "0.5", "boxstyle": "round"}
        times = map(float, example.word_times.split())
        for word, time in zip(words_in(example.transcript), times, strict=True):
            axes.text(time, 0.86 * HIGHEST_KHZ, word, ha="center", style="italic", bbox=label)
