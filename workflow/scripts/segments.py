"""Writes segments.parquet."""

from pathlib import Path

from speechsyntax.corpora.reading import Reading, shard_recordings
from speechsyntax.corpora.segments import save_segments, segment_table
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    source: Path | None, corpus: Reading, shard: tuple[int, int], files: Files, out: Path
) -> None:
    recordings = shard_recordings(corpus, shard, source, files)
    save_segments(out, *segment_table(corpus.as_corpus(), recordings))
