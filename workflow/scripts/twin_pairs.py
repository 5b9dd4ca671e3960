"""Writes data/, with a gold.csv and its audio."""

from pathlib import Path

from speechsyntax.store.job import job
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.splicing import write_stimuli
from speechsyntax.twins.takes import load_takes


@job
def main(takes: Path, lexicon: Lexicon, out: Path, is_marked: bool = False) -> None:
    write_stimuli(lexicon, load_takes(takes).tests, out / "data", is_marked)
