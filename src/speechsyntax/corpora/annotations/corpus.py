"""A folder of annotation files and audio, as recordings and their segments."""

import os
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.annotations.contents import remembered_contents, settled
from speechsyntax.corpora.annotations.media import Declared, Media, MediaFile, Parts, parts_of
from speechsyntax.corpora.annotations.readers import SUFFIXES, is_read_elsewhere, read_spans
from speechsyntax.corpora.annotations.selection import segments_of
from speechsyntax.corpora.annotations.spans import Span
from speechsyntax.corpora.inventory import (
    AUDIO_SUFFIXES,
    DUPLICATE,
    EXCLUDED,
    Inventory,
    is_excluded,
    name_of,
)
from speechsyntax.corpora.recordings import Recording, Segment, Survey
from speechsyntax.store.input_files import state_of
from speechsyntax.store.listing import printable

NOT_ANNOTATIONS = "a table, but not of spans"
READ_ELSEWHERE = "read in another form"
IN = " in "  # a recording without audio goes by its name in its annotation file


def survey(corpus: Corpus, root: Path) -> Survey:
    """A recording is an audio file, with all the annotation files that are of it."""
    found = Inventory(root, (*SUFFIXES, *AUDIO_SUFFIXES), corpus.exclude)
    files = [file for file in found.files if not _is_media(file)]
    found.leave_out((f for f in files if is_excluded(name_of(f), corpus.exclude)), EXCLUDED)
    files = [file for file in files if file not in found.left_out]
    found.leave_out((file for file in files if is_read_elsewhere(root / file)), READ_ELSEWHERE)
    files = [file for file in files if file not in found.left_out]
    contents = dict(zip(files, remembered_contents([root / f for f in files]), strict=True))
    found.leave_out((file for file, held in contents.items() if held is None), NOT_ANNOTATIONS)

    sounds = (
        Inventory(Path(corpus.media), AUDIO_SUFFIXES, corpus.exclude) if corpus.media else found
    )
    audio = [MediaFile(f, f"{sounds.root}/{f}") for f in sounds.files if _is_media(f)]
    media, recordings = Media(audio, files), []
    read = {file: held for file, held in contents.items() if held}
    annotations: dict[MediaFile, list[str]] = defaultdict(list)
    for file, held in read.items():
        names = {parts_of(name): name for name in held.recordings or [""]}
        declared = Declared(names)
        for parts, name in names.items():
            if not held.is_broken and (match := media.find(file, parts, declared)):
                annotations[match].append(f"{root}/{file}")
            else:
                label = f"{name}{IN}{name_of(file)}" if len(names) > 1 else name_of(file)
                recordings.append(Recording(label, (f"{root}/{file}",)))
    recordings += [Recording(name_of(m.name), (*of, m.path)) for m, of in annotations.items()]

    fates = _fates([found, sounds], recordings)
    return Survey(sorted(recordings), fates, settled(corpus, root, read))


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    has_media = _is_media(recording.files[-1])
    paths = [Path(file) for file in recording.files if not _is_media(file)]
    try:
        found = segments_of({p: _spans_in(p, recording) for p in paths}, corpus, has_media)
    except BrokenFileError as error:
        name = printable(Path(str(error.path)).name)
        cause = f"{name}: {error.cause}" if has_media else error.cause
        raise BrokenFileError(error.path, cause) from error
    return found or [Segment(reason="annotation file without spans")]


def _spans_in(path: Path, recording: Recording) -> list[Span]:
    by_name, declared = _indexed(path.absolute(), state_of(str(path)))
    if len(by_name) < 2:
        wanted = next(iter(by_name), None)
    elif _is_media(recording.files[-1]):
        wanted = declared.named_for(recording.files[-1])
    else:
        stops = (at for at in range(len(recording.name)) if recording.name.startswith(IN, at))
        names = [parts_of(recording.name[:stop]) for stop in stops]
        wanted = next((name for name in reversed(names) if name in by_name), None)
    return by_name.get(wanted or (), [])


@lru_cache(maxsize=16)  # one file may cover thousands of recordings, which ask for it in turn
def _indexed(path: Path, state: object) -> tuple[dict[Parts, list[Span]], Declared]:
    by_name: dict[Parts, list[Span]] = defaultdict(list)
    for name, spans in (read_spans(path) or {}).items():
        by_name[parts_of(name)] += spans
    return by_name, Declared(by_name)


def _is_media(file: str) -> bool:
    return file.lower().endswith(AUDIO_SUFFIXES)


def _fates(trees: list[Inventory], recordings: list[Recording]) -> list[tuple[str, str]]:
    """Of the files that are not read. By absolute path, since the two trees may overlap."""
    read = set(map(os.path.abspath, (file for _, files in recordings for file in files)))
    stems = {parts_of(path) for path in read}
    fates: dict[str, tuple[str, str]] = {}
    for tree in trees:
        for file in [*tree.files, *tree.left_out]:
            path = os.path.abspath(tree.root / file)  # noqa: PTH100 (links are not followed)
            unread = DUPLICATE if parts_of(path) in stems else "media without annotations"
            fates.setdefault(path, (name_of(file), tree.left_out.get(file, unread)))
    return [fate for path, fate in fates.items() if path not in read]
