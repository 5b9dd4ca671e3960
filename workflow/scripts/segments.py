"""Writes segments.parquet."""

from speechsyntax.store.input_files import Files
from pathlib import Path
from speechsyntax.corpora.reading import Reading
from speechsyntax.store.job import job
from speechsyntax.corpora.segments import save_segments
from speechsyntax.corpora.segments import segment_table
from speechsyntax.corpora.reading import shard_recordings


@job
def main(source: Path | None, corpus: Reading, shard: tuple[int, int], files: Files, out: Path) -> None:
    recordings = shard_recordings(corpus, shard, source, files)
    save_segments(out, *segment_table(corpus.as_corpus(), recordings))
