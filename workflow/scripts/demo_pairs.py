"""Writes pairs.csv."""

from pathlib import Path
from speechsyntax.store.job import job
from speechsyntax.sources.demo_sentences import write_pairs


@job
def main(split: str, pairs: int, out: Path) -> None:
    write_pairs(split, pairs, out / "pairs.csv")
