"""The clips for blind listening. A clip's name says nothing of what it is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from speechsyntax.config.schema import MAX_LISTENING_CLIPS, Items
from speechsyntax.gan.listening.transcripts import NOISE, OUTPUT_KEY, SURROGATE, TRAINED, UNTRAINED
from speechsyntax.gan.model.codes import parse_code
from speechsyntax.io.files import digest
from speechsyntax.stimuli.words.tokens import Token

NEGATIVE, SURROGATES = "negative codes", "their surrogates"
GROUPS = {
    (TRAINED, -1): NEGATIVE,
    (SURROGATE, -1): SURROGATES,
    (TRAINED, 1): "positive codes",
    (NOISE, -1): "noise inputs pushed negative",
    (UNTRAINED, -1): "untrained generator, negative codes",
}
REAL_GROUPS = {1: "real items of one word", 2: "real items of two words"}


class RealItem(NamedTuple):
    clip: str
    group: str
    said: str
    audio: np.ndarray


def clip_name(*identity: object) -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return "c" + digest(identity)[:15]


def with_clips(outputs: pd.DataFrame) -> pd.DataFrame:
    """Name each clip. The name holds the model's, so that no answer can pass to another model."""
    keys = outputs[["experiment", "model", *OUTPUT_KEY]].itertuples(index=False)
    return outputs.assign(clip=[clip_name(*key) for key in keys])


def groups_of(outputs: pd.DataFrame) -> pd.Series:
    """Missing for an output that is in none."""
    signs = {code: np.sign(sum(parse_code(code))) for code in outputs.code.unique()}
    kinds = zip(outputs.condition, outputs.code.map(signs), strict=True)
    return pd.Series(map(GROUPS.get, kinds), outputs.index).where(outputs.on_grid)


def drawn_outputs(outputs: pd.DataFrame, clips: int) -> pd.DataFrame:
    """So many of each group, whatever is heard in them. A larger draw holds a smaller one."""
    outputs = outputs.assign(group=groups_of(outputs))
    # Not by the name itself, or a low name would tell an output from a real item.
    shuffled = outputs.sort_values("clip", key=lambda names: names.map(digest))
    drawn = shuffled[shuffled.group != SURROGATES].groupby("group").head(clips)
    originals = drawn[drawn.group == NEGATIVE][["model", "code", "sample"]]
    return pd.concat([drawn, outputs[outputs.group == SURROGATES].merge(originals)])


def real_items(
    name: str, tokens: list[Token], layout: Items, clips: int = MAX_LISTENING_CLIPS
) -> Iterator[RealItem]:
    """As long as the outputs, and placed like them, or that would give them away."""
    samples, shortest = layout.samples, min(len(token.audio) for token in tokens)
    for count, group in REAL_GROUPS.items():
        random = np.random.default_rng(count)
        for number in range(clips if count * shortest <= samples else 0):
            chosen, room = [], samples
            for still_to_come in reversed(range(count)):
                fitting = [t for t in tokens if len(t.audio) <= room - still_to_come * shortest]
                chosen.append(fitting[random.integers(len(fitting))])
                room -= len(chosen[-1].audio)
            start = int(random.integers(room + 1)) if layout.placement == "random" else 0
            pause = int(random.integers(room - start + 1))
            audio = np.concatenate([np.pad(token.audio, (0, pause)) for token in chosen])
            yield RealItem(
                clip_name(name, number, samples, [token.source for token in chosen]),
                group,
                " ".join(token.word for token in chosen),
                np.pad(audio, (start, samples))[:samples],
            )
