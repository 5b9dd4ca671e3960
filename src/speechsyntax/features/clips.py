"""The sound behind a shard's stored utterances, for an encoder that does not take log-mels."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from speechsyntax.config.schema import PER_MS
from speechsyntax.corpora.reading import Reading, shard_recordings
from speechsyntax.corpora.segments import load_segments
from speechsyntax.features.extract import Cutter
from speechsyntax.io.audio import stream_audio
from speechsyntax.store.input_files import Files
from speechsyntax.store.recipes import stored_record
from speechsyntax.store.records import typed


def clips_in(shard: Path, files: Files, offsets: np.ndarray) -> Iterator[np.ndarray]:
    """For the utterances at `offsets`, which ascend. Each recording is decoded once."""
    record = stored_record(shard)
    settings, source = record["settings"], next(map(Path, record["needs"]["source"]), None)
    reading = typed(Reading, settings["corpus"])
    recordings = shard_recordings(reading, settings["shard"], source, files)
    table, _ = load_segments(shard)
    spans = table[table.reason == ""].set_index("offset").loc[offsets]
    media = {name: Path(paths[-1]) for name, paths in recordings}
    for name, rows in spans.groupby("recording", sort=False):
        cutter = Cutter(stream_audio(media[str(name)]))
        for start, end in zip(rows.start_ms, rows.end_ms, strict=True):
            yield cutter.cut(start * PER_MS, end * PER_MS)
