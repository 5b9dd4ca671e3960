"""Writes frames.bin, and segments.parquet with each utterance's place in it."""

from pathlib import Path

from speechsyntax.config.schema import Features
from speechsyntax.corpora.reading import Reading, shard_recordings
from speechsyntax.features.extract import extract_shard
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    source: Path | None,
    segments: Path,
    corpus: Reading,
    shard: tuple[int, int],
    features: Features,
    files: Files,
    out: Path,
) -> None:
    extract_shard(segments, shard_recordings(corpus, shard, source, files), features, out)
