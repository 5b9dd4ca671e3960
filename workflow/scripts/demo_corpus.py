"""Writes data/, in the real corpus's layout."""

from pathlib import Path

from speechsyntax.sources.demo_corpora import write_childes, write_librispeech
from speechsyntax.sources.voices import load_voices
from speechsyntax.store.job import job


@job
def main(voices: list[Path], kind: str, sentences: int, threads: int, out: Path) -> None:
    write = write_childes if kind == "chat" else write_librispeech
    write(load_voices(voices, threads), sentences, out / "data")
