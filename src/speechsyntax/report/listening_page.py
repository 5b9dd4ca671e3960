"""listen.html: clips in a random order, for people to transcribe without knowing what they are."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import soundfile

from speechsyntax.config.schema import SAMPLE_RATE, Items
from speechsyntax.gan.listening.blind import drawn_outputs, real_items
from speechsyntax.gan.listening.sweep_audio import read_output
from speechsyntax.gan.listening.transcripts import SILENCE, UNINTELLIGIBLE
from speechsyntax.gan.results import outputs_of
from speechsyntax.io.files import stable_fraction
from speechsyntax.papers.begus_lu_wang.about import Listening
from speechsyntax.report.html import embedded, write_page
from speechsyntax.stimuli.words.tokens import load_tokens

LOUDEST = 0.08  # root mean square. At full scale, a clipped output would hurt in headphones


def write_listening_page(study: Listening, path: Path) -> None:
    about = study.about
    listed = []
    for (name, experiment), folder in zip(about.experiments.items(), study.tokens, strict=True):
        outputs = pd.concat([outputs_of(run) for run in study.runs if run.experiment == name])
        sounds = dict(_sounds(name, outputs, folder, experiment, study.clips))
        for clip in sorted(sounds, key=stable_fraction):
            words = sorted(experiment.words)
            listed.append({"name": clip, "words": words, "audio": playable(sounds[clip])})
    write_clips(listed, about.data, path)


def write_clips(clips: list[dict[str, Any]], data: str, path: Path) -> None:
    content = {"clips": clips, "data": data, "marks": {"?": UNINTELLIGIBLE, "-": SILENCE}}
    write_page("listen.html.jinja", content, path)


def _sounds(
    name: str, outputs: pd.DataFrame, tokens: Path, layout: Items, clips: int
) -> Iterator[tuple[str, np.ndarray]]:
    for row in drawn_outputs(outputs, clips).itertuples():
        yield row.clip, read_output(Path(row.audio), row.start_seconds, layout.samples)
    for item in real_items(name, load_tokens(tokens / "tokens.npz"), layout, clips):
        yield item.clip, item.audio


def playable(audio: np.ndarray) -> str:
    file, level = io.BytesIO(), np.sqrt(np.mean(audio**2))
    soundfile.write(file, audio * LOUDEST / max(level, LOUDEST), SAMPLE_RATE, format="WAV")
    return embedded(file.getvalue(), "audio/wav")
