"""Writes an index into the shards, which opens as a `TrainingSet`."""

from pathlib import Path

from speechsyntax.features.split import split_corpus
from speechsyntax.store.job import job


@job
def main(
    shards: list[Path],
    name: str,
    exclude: list[str],
    validation_share: float,
    out: Path,
    hours: float | None = None,
) -> None:
    split_corpus(name, shards, exclude, validation_share, out, hours)
