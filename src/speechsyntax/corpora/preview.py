"""What trimming would keep of some transcripts, without their media."""

import sys
from collections import Counter
from pathlib import Path

import pandas as pd

from speechsyntax.corpora.chat_transcripts import read_chat
from speechsyntax.io.tables import write_table
from speechsyntax.settings.errors import BrokenFileError, UserError
from speechsyntax.settings.schema import Trimming
from speechsyntax.store.listing import find_files, printable


def preview(path: Path, trimming: Trimming) -> None:
    root = path if path.is_dir() else path.parent
    names = find_files(root, (".cha",)) if path.is_dir() else [path.name]
    if not names:
        raise UserError(f"{path}: holds no CHAT transcripts (.cha). Check the path.")
    kept, broken = [], []
    counts, milliseconds = Counter[str](), Counter[str]()
    for name in names:
        try:
            segments = read_chat(root / name, trimming)
        except BrokenFileError as error:
            broken.append(str(error))
            continue
        for segment in segments:
            fates = [f"dropped, {segment.reason} ({segment.role})" if segment.reason else "kept"]
            if not segment.reason:
                span = segment.start_ms, segment.end_ms
                kept.append((printable(name), *span, segment.speaker, segment.role))
                fates += ["kept, of which overlapping a child"] * segment.overlaps_child
            for fate in fates:
                counts[fate] += 1
                milliseconds[fate] += max(0, segment.end_ms - segment.start_ms)
    if len(broken) < len(names):
        columns = ["recording", "start_ms", "end_ms", "speaker", "role"]
        write_table(pd.DataFrame(kept, columns=columns), sys.stdout)
    for fate in sorted(counts, key=lambda fate: (not fate.startswith("kept"), fate)):
        print(
            f"{fate}: {counts[fate]:,} utterances, {milliseconds[fate] / 1000:,.1f} s",
            file=sys.stderr,
        )
    if broken:
        raise UserError("\n  ".join([f"{len(broken)} broken file(s):", *broken]))
