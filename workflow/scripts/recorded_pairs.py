"""Writes data/, from the user's table and the audio that it names."""

from pathlib import Path

from speechsyntax.stimuli.recorded import write_benchmark
from speechsyntax.store.input_files import Files, first_of
from speechsyntax.store.job import job


@job
def main(files: Files, out: Path) -> None:
    write_benchmark(first_of(files), out / "data")
