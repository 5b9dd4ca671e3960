"""Writes transcripts.parquet."""

from dataclasses import replace
from pathlib import Path

from speechsyntax.config.schema import Compute, Precision
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.gan.listening.sweep_audio import transcribe_sweep
from speechsyntax.store.job import job
from speechsyntax.training.device import choose_hardware


@job
def main(
    sweep: Path,
    model: Path,
    words: tuple[str, ...],
    language: str,
    precision: Precision,
    compute: Compute,
    out: Path,
) -> None:
    hardware = choose_hardware(replace(compute, precision=precision))
    recogniser = Recogniser(model / "model", words, language, hardware)
    transcribe_sweep(sweep, recogniser).to_parquet(out / "transcripts.parquet")
