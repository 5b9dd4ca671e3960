"""Writes data/ and transcripts.txt."""

from pathlib import Path

from speechsyntax.store.job import job
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.splicing import write_corpus
from speechsyntax.twins.takes import load_takes


@job
def main(takes: Path, lexicon: Lexicon, is_twin: bool, out: Path, is_marked: bool = False) -> None:
    write_corpus(lexicon, load_takes(takes).training, is_twin, out, is_marked)
