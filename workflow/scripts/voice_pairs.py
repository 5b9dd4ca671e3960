"""Writes data/, with a gold.csv and its audio."""

from pathlib import Path

from speechsyntax.sources.voices import load_voices
from speechsyntax.stimuli.pairs import read_pairs
from speechsyntax.stimuli.voicing import voice_pairs
from speechsyntax.store.input_files import Files, first_of
from speechsyntax.store.job import job


@job
def main(
    table: Path | None,
    voices: list[Path],
    files: Files,
    threads: int,
    out: Path,
    is_folder: bool = False,
) -> None:
    """With `is_folder`, the files are those of a published set."""
    file = table / "pairs.csv" if table else first_of(files)
    pairs = read_pairs(file.parent if is_folder else file)
    voice_pairs(pairs, load_voices(voices, threads=1), out / "data", threads)
