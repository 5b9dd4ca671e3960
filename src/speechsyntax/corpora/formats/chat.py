"""CHAT transcripts, as in CHILDES, each matched with its media."""

import os
import re
from collections import defaultdict
from pathlib import Path

from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import (
    AUDIO_SUFFIXES,
    DUPLICATE,
    Inventory,
    composed,
    name_of,
    preference,
)
from speechsyntax.corpora.recordings import Format, Recording, Segment, Survey

HEADER_CHARACTERS = 16_384


def survey(corpus: Corpus, root: Path) -> Survey:
    folders = [root, *([Path(corpus.media)] if corpus.media else [])]
    trees = [Inventory(folder, (".cha", *AUDIO_SUFFIXES), corpus.exclude) for folder in folders]
    media = defaultdict(list)
    for tree in trees:
        for file in filter(_is_media, tree.files):
            media[_folder_of(file), _stem_of(file)].append(f"{tree.root}/{file}")

    recordings = []
    matched: set[str] = set()
    for file in (file for file in trees[0].files if not _is_media(file)):
        folder, declared = _folder_of(file), _declared_media(root / file)
        formats = media[folder, declared] or media[folder, _stem_of(file)]
        chosen = sorted(formats, key=preference)[:1]
        recordings.append(Recording(name_of(file), (f"{root}/{file}", *chosen)))
        matched.update(map(os.path.abspath, formats))

    # By absolute path, since the two trees may overlap.
    fates = {}
    for tree in trees:
        for file in [*tree.files, *tree.left_out]:
            path = os.path.abspath(tree.root / file)  # noqa: PTH100 (links are not followed)
            unread = DUPLICATE if path in matched else "media without a transcript"
            reason = unread if _is_media(file) else "transcript among the media"
            fates[path] = name_of(file), tree.left_out.get(file, reason)
    read = set(map(os.path.abspath, (file for _, files in recordings for file in files)))
    return Survey(recordings, [fate for path, fate in fates.items() if path not in read])


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    from speechsyntax.corpora.chat_transcripts import read_chat  # its parser is slow to load

    files = recording.files
    found = read_chat(Path(files[0]), corpus.trimming, has_media=len(files) > 1)
    return found or [Segment(reason="transcript without utterances")]


def _is_media(file: str) -> bool:
    return not file.lower().endswith(".cha")


def _declared_media(transcript: Path) -> str:
    try:
        with transcript.open(encoding="utf-8", errors="replace") as file:
            line = re.search(r"^@Media:\s*([^,\n]+)", file.read(HEADER_CHARACTERS), re.MULTILINE)
    except OSError:  # reported with the other broken files, when it is read in full
        return ""
    name = line[1].strip('" \t') if line else ""
    return _stem_of(name if name.lower().endswith(AUDIO_SUFFIXES) else f"{name}.")


def _stem_of(name: str) -> str:
    return composed(name.rpartition("/")[2].rpartition(".")[0]).casefold()


def _folder_of(name: str) -> str:
    return "/".join(part for part in composed(name).casefold().split("/")[:-1] if part != "0wav")


FORMAT = Format(
    survey,
    segments,
    "CHAT transcripts (.cha)",
    "CHAT recordings",
    speech="child-directed",
    settings=("media", "trimming"),
    annotated=True,
)
