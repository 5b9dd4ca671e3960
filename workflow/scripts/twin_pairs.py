"""Writes data/, with a gold.csv and its audio."""

from speechsyntax.twins.lexicon import Lexicon
from pathlib import Path
from speechsyntax.store.job import job
from speechsyntax.twins.takes import load_takes
from speechsyntax.twins.splicing import write_stimuli


@job
def main(takes: Path, lexicon: Lexicon, out: Path) -> None:
    write_stimuli(lexicon, load_takes(takes).tests, out / "data")
