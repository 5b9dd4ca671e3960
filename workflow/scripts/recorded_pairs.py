"""Writes data/, from the user's table and the audio that it names."""

from speechsyntax.store.input_files import Files
from pathlib import Path
from speechsyntax.store.input_files import first_of
from speechsyntax.store.job import job
from speechsyntax.stimuli.recorded import write_benchmark


@job
def main(files: Files, out: Path) -> None:
    write_benchmark(first_of(files), out / "data")
