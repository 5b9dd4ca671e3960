"""Writes data/, with a folder for each word."""

from pathlib import Path

from speechsyntax.sources.voices import load_voices
from speechsyntax.store.job import job
from speechsyntax.twins.voicing import voice_words


@job
def main(voices: list[Path], words: tuple[str, ...], takes: int, threads: int, out: Path) -> None:
    voice_words(load_voices(voices, threads), words, takes, out / "data")
