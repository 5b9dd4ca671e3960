"""Writes data/, in TIMIT's layout."""

from pathlib import Path

from speechsyntax.sources.demo_corpora import write_timit
from speechsyntax.sources.voices import load_voices
from speechsyntax.store.job import job


@job
def main(voices: list[Path], words: tuple[str, ...], takes: int, threads: int, out: Path) -> None:
    write_timit(load_voices(voices, threads), words, takes, out / "data")
