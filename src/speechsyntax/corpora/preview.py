"""What would be kept of some transcripts or annotation files, without their media."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import BrokenFileError, UserError, refuse_all, some_of
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.annotations.contents import contents_of, settled
from speechsyntax.corpora.annotations.corpus import NOT_ANNOTATIONS
from speechsyntax.corpora.annotations.media import Declared, Media, MediaFile, parts_of
from speechsyntax.corpora.annotations.readers import SUFFIXES, is_read_elsewhere, read_spans
from speechsyntax.corpora.annotations.readers.childproject import RECORDINGS
from speechsyntax.corpora.annotations.selection import segments_of
from speechsyntax.corpora.annotations.spans import Span
from speechsyntax.corpora.chat_transcripts import read_chat
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES
from speechsyntax.corpora.recordings import PASSED_OVER, Segment
from speechsyntax.io.tables import write_table
from speechsyntax.store.listing import find_files, printable

Readings = Iterator[tuple[str, Callable[[], list[Segment]]]]  # a recording, and how to read it


def preview(path: Path, corpus: Corpus) -> None:
    kept, read = [], 0
    broken: list[str] = []
    counts, milliseconds, passed_over = Counter[str](), Counter[str](), Counter[str]()
    for name, reading in _readings(path, corpus, broken):
        try:
            segments = reading()
        except BrokenFileError as error:
            broken.append(str(error))
            continue
        read += 1
        passed_over.update(s.speaker for s in segments if s.reason == PASSED_OVER)
        for segment in (s for s in segments if s.reason != PASSED_OVER):
            if not segment.reason:
                span = segment.start_ms, segment.end_ms
                kept.append((printable(name), *span, segment.speaker, segment.role))
            for fate in _fates(segment):
                counts[fate] += 1
                milliseconds[fate] += max(0, segment.end_ms - segment.start_ms)
    if read or not broken:
        columns = ["recording", "start_ms", "end_ms", "speaker", "role"]
        write_table(pd.DataFrame(kept, columns=columns), sys.stdout)
    for fate in sorted(counts, key=lambda fate: (not fate.startswith("kept"), fate)):
        _say(f"{fate}: {counts[fate]:,} utterances, {milliseconds[fate] / 1000:,.1f} s")
    if passed_over:
        tiers = some_of([tier or "a table without speakers" for tier in sorted(passed_over)], 20)
        _say(f"passed over, {PASSED_OVER}: {passed_over.total():,} spans ({tiers})")
    refuse_all(f"{len(broken)} broken file(s):", broken)


def _fates(segment: Segment) -> list[str]:
    if segment.reason:
        return [f"dropped, {segment.reason} ({segment.role})"]
    return ["kept", "kept, of which overlapping a child"] if segment.overlaps_child else ["kept"]


def _readings(path: Path, corpus: Corpus, broken: list[str]) -> Readings:
    root = path if path.is_dir() else path.parent
    names = find_files(root, (".cha", *SUFFIXES)) if path.is_dir() else [path.name]
    transcripts = [name for name in names if not name.lower().endswith(SUFFIXES)]
    if not transcripts:
        return _annotated(path, root, names, corpus, broken)
    if others := len(names) - len(transcripts):
        _say(f"not read, beside CHAT transcripts: {others:,} tables or annotation files")
    return ((name, partial(read_chat, root / name, corpus.trimming)) for name in transcripts)


def _annotated(
    path: Path, root: Path, names: list[str], corpus: Corpus, broken: list[str]
) -> Readings:
    """Without their audio, files are taken to be of one recording if they name it alike."""
    names = [name for name in names if path.is_file() or not is_read_elsewhere(root / name)]
    audio = find_files(root, AUDIO_SUFFIXES) if path.is_dir() else []
    media = Media([MediaFile(name, f"{root}/{name}") for name in audio], names)
    recordings: dict[object, dict[Path, list[Span]]] = defaultdict(dict)
    shown: dict[object, str] = {}
    others, contents = [], {}
    for name in names:
        try:
            found = read_spans(root / name)
        except BrokenFileError as error:
            broken.append(str(error))
            continue
        if found is None:
            others.append(printable(name))
            continue
        contents[name], declared = contents_of(found), Declared(map(parts_of, found))
        for recording, spans in found.items():
            folder = root if recording.startswith(RECORDINGS) else Path(name).parent
            by_name = folder, parts_of(recording or Path(name).stem)
            key = media.find(name, parts_of(recording), declared) or by_name
            recordings[key].setdefault(root / name, []).extend(spans)
            shown[key] = recording if len(found) > 1 else name
    if len(others) == len(names):
        wanted = f"{FORMATS['chat'].looks_for} or {FORMATS['segments'].looks_for}"
        raise UserError(f"{path}: holds no {wanted}. Check the path, and a table's header.")
    if others:
        _say(f"not read, as {NOT_ANNOTATIONS}: {some_of(others)}")
    corpus = settled(corpus, root, contents)
    return ((shown[key], partial(segments_of, files, corpus)) for key, files in recordings.items())


def _say(line: str) -> None:
    print(line, file=sys.stderr)
