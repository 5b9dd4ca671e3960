"""How well a listener does on real tokens, where the truth is known."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.gan.listening.listening_items import (
    CALIBRATION_KINDS,
    ItemMaker,
    canvas_for,
    split_tokens,
)
from speechsyntax.gan.listening.transcripts import (
    RECOGNISER,
    TRANSCRIBER,
    Listener,
    transcribe,
    words_in,
)
from speechsyntax.io.tables import read_result
from speechsyntax.stimuli.words.tokens import Token

FILES = {TRANSCRIBER: "calibration.csv", RECOGNISER: "recogniser_calibration.csv"}


def calibrate(
    listener: Listener, tokens: list[Token], items: int, synthetic: bool = False
) -> pd.DataFrame:
    """For each kind of item: the share with the right number of words, and exactly right.

    Every listener gets the same items, made of the tokens that the transcriber is not trained on.
    """
    _, held_out, description = split_tokens(tokens)
    if synthetic:  # the demo's "speakers" are not other voices
        description = "other takes by the same synthetic voices"
    maker, rows = ItemMaker(held_out, canvas_for(tokens), seed=1), []
    for kind in CALIBRATION_KINDS:
        audio, truths = zip(*(maker.calibration_item(kind) for _ in range(items)), strict=True)
        heard = [words_in(text) for text, _ in transcribe(listener, np.stack(audio))]
        said = [[word for word, _ in truth] for truth in truths]
        counted = np.mean([len(a) == len(b) for a, b in zip(heard, said, strict=True)])
        exact = np.mean([a == b for a, b in zip(heard, said, strict=True)])
        too_many = np.mean([len(a) > len(b) for a, b in zip(heard, said, strict=True)])
        rows.append((kind, items, counted, exact, too_many, description))
    columns = ["kind", "items", "count_right", "exact", "extra_words", "tested_on"]
    return pd.DataFrame(rows, columns=columns)


def read_calibrations(tables: Mapping[str, Path], experiment: str) -> dict[str, pd.DataFrame]:
    """For each listener that the run has. `tables` are by their file names."""
    read = {listener: read_result(tables[file]) for listener, file in FILES.items()}
    return {name: rows[rows.experiment == experiment] for name, rows in read.items() if len(rows)}


def accuracy_on_words(calibration: pd.DataFrame) -> float:
    kinds = ["1 word", "2 words", "3 words", "clipped words"]
    return calibration[calibration.kind.isin(kinds)].exact.mean()


def mishearing_rate(calibration: pd.DataFrame) -> float:
    """The share of real items in which a word is added or misheard."""
    real = calibration[calibration.kind.isin(["1 word", "2 words", "clipped words"])]
    return (real.extra_words + real.count_right - real.exact).max()
