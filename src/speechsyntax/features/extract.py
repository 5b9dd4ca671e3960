"""From a segment table to a shard of the store. Each recording is decoded once, as a stream."""

import logging
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import PER_MS, SAMPLE_RATE, Features
from speechsyntax.corpora.recordings import Recording
from speechsyntax.corpora.segments import BROKEN, COLUMNS, PAST_END, load_segments, save_segments
from speechsyntax.features.logmel import LogMel
from speechsyntax.features.shards import ShardWriter
from speechsyntax.io import machine
from speechsyntax.io.audio import stream_audio
from speechsyntax.io.progress import with_progress
from speechsyntax.store.listing import printable

log = logging.getLogger(__name__)
TOLERATED_OVERRUN_MS = 500
TOLERATED_SHARE_PAST_END = 0.1
Row = dict[str, Any]


def extract_shard(
    segments: Path, recordings: list[Recording], settings: Features, folder: Path
) -> None:
    machine.keep_freed_memory()
    table, problems = load_segments(segments)
    media = {name: Path(files[-1]) for name, files in recordings}
    wanted: dict[str, list[Row]] = {}
    for row in table[table.reason == ""].sort_values(["recording", "start_ms"]).to_dict("records"):
        wanted.setdefault(row["recording"], []).append(row)

    log_mel, rows = LogMel(settings), []
    with ShardWriter(folder, settings.mels, "<f2") as writer:
        for name, spans in with_progress(wanted.items(), "recordings"):
            try:
                rows += _extract(media[name], spans, log_mel, writer)
            except BrokenFileError as error:
                problems[name] = f"{printable(media[name].name)} {error.cause}"
                rows += [span | {"reason": BROKEN} for span in spans]
    place = {"offset": "int64", "frames": "int64"}
    rows = [{"offset": 0, "frames": 0} | row for row in rows]
    extracted = pd.DataFrame(rows, columns=[*COLUMNS, *place]).astype(COLUMNS | place)
    dropped = table[table.reason != ""].assign(offset=0, frames=0)
    save_segments(folder, pd.concat([extracted, dropped]), problems)


def _extract(media: Path, spans: list[Row], log_mel: LogMel, writer: ShardWriter) -> list[Row]:
    cutter, piece = Cutter(stream_audio(media)), spans[0]["piece_ms"]
    pieces = (spans[0] | {"start_ms": at, "end_ms": at + piece} for at in count(0, piece))
    rows = []
    for span in pieces if piece else spans:
        clip = cutter.cut(span["start_ms"] * PER_MS, span["end_ms"] * PER_MS)
        end_ms = span["start_ms"] + len(clip) // PER_MS
        if piece and not len(clip):
            break
        if not piece and (not len(clip) or span["end_ms"] - end_ms > TOLERATED_OVERRUN_MS):
            rows.append(span | {"reason": PAST_END})
            continue
        frames = log_mel(clip)
        if len(frames) < 2 or not clip.any():
            reason = "too short" if len(frames) < 2 else "digital silence"
            rows.append(span | {"end_ms": end_ms, "reason": reason})
        else:
            place = {"offset": writer.add(frames), "frames": len(frames)}
            rows.append(span | {"end_ms": end_ms} | place)
    # FFmpeg reads a cut-off download without complaint. One stray bullet is a typing error.
    past_end = sum(row["reason"] == PAST_END for row in rows)
    seconds = cutter.decoded / SAMPLE_RATE
    if past_end > max(1, TOLERATED_SHARE_PAST_END * len(rows)) or past_end == len(rows):
        raise BrokenFileError(
            media,
            f"ends at {seconds:,.1f} s, before {past_end} of the "
            f"{len(rows)} kept spans do; it is cut off or another recording, or their times are in "
            "another unit",
        )
    if past_end:
        name = spans[0]["recording"]
        log.warning("%s: ends at %.1f s, so %d later span(s) are dropped", name, seconds, past_end)
    return rows


class Cutter:
    """Cuts spans, in the order of their starts, from a stream that is never held whole."""

    def __init__(self, blocks: Iterator[np.ndarray]) -> None:
        self.blocks, self.held, self.decoded = blocks, np.zeros(0, np.float32), 0

    def cut(self, start: int, end: int) -> np.ndarray:
        while self.decoded < end and (block := next(self.blocks, None)) is not None:
            self.held = np.concatenate([self._from(start), block])
            self.decoded += len(block)
        return self._from(start)[: end - start]

    def _from(self, start: int) -> np.ndarray:
        return self.held[start - (self.decoded - len(self.held)) :]
