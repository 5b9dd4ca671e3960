"""Writes frames.bin, and segments.parquet with each utterance's place in it."""

from speechsyntax.config.schema import Features
from speechsyntax.store.input_files import Files
from pathlib import Path
from speechsyntax.corpora.reading import Reading
from speechsyntax.features.extract import extract_shard
from speechsyntax.store.job import job
from speechsyntax.corpora.reading import shard_recordings


@job
def main(source: Path | None, segments: Path, corpus: Reading, shard: tuple[int, int], features: Features, files: Files, out: Path) -> None:
    extract_shard(segments, shard_recordings(corpus, shard, source, files), features, out)
