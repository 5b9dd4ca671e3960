"""Writes calibration.csv, from so many `items` of each kind."""

from dataclasses import replace
from pathlib import Path

from speechsyntax.config.schema import Compute, Precision
from speechsyntax.gan.listening.calibration import calibrate
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.job import job
from speechsyntax.training.device import choose_hardware


@job
def main(
    tokens: Path,
    model: Path,
    items: int,
    synthetic: bool,
    language: str,
    precision: Precision,
    compute: Compute,
    out: Path,
) -> None:
    clips = load_tokens(tokens / "tokens.npz")
    words = sorted({token.word for token in clips})
    hardware = choose_hardware(replace(compute, precision=precision))
    recogniser = Recogniser(model / "model", words, language, hardware)
    write_table(calibrate(recogniser, clips, items, synthetic), out / "calibration.csv")
