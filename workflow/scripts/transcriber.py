"""Writes transcriber.pt and calibration.csv. With no encoder, it hears log-mels."""

from dataclasses import replace
from pathlib import Path

from speechsyntax.config.schema import Compute, Precision
from speechsyntax.gan.listening.calibration import calibrate
from speechsyntax.gan.listening.transcriber import fit_transcriber
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.job import job
from speechsyntax.training.device import choose_hardware


@job
def main(
    tokens: Path,
    encoder: Path | None,
    items: tuple[int, int],
    synthetic: bool,
    precision: Precision,
    compute: Compute,
    out: Path,
) -> None:
    words, (to_train_on, of_each_kind) = load_tokens(tokens / "tokens.npz"), items
    hardware = choose_hardware(replace(compute, precision=precision))
    transcriber = fit_transcriber(words, encoder, to_train_on, hardware)
    calibration = calibrate(transcriber, words, of_each_kind, synthetic)
    transcriber.save(out / "transcriber.pt")
    write_table(calibration, out / "calibration.csv")
