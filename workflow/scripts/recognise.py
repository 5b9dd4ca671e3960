"""Writes transcripts.parquet."""

from pathlib import Path

from speechsyntax.config.schema import Compute
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.gan.listening.sweep_audio import transcribe_sweep
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(sweep: Path, model: Path, words: tuple[str, ...], compute: Compute, out: Path) -> None:
    recogniser = Recogniser(model / "model", words, scoring_device(compute))
    transcribe_sweep(sweep, recogniser.transcribe).to_parquet(out / "transcripts.parquet")
