"""Writes transcripts.parquet."""

from pathlib import Path

from speechsyntax.config.schema import Compute
from speechsyntax.gan.listening.sweep_audio import transcribe_sweep
from speechsyntax.gan.listening.transcriber import load_transcriber
from speechsyntax.store.job import job
from speechsyntax.training.device import choose_hardware


@job
def main(sweep: Path, transcriber: Path, encoder: Path | None, compute: Compute, out: Path) -> None:
    listener = load_transcriber(transcriber / "transcriber.pt", encoder, choose_hardware(compute))
    transcribe_sweep(sweep, listener).to_parquet(out / "transcripts.parquet")
