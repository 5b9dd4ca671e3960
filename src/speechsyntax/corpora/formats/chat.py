"""CHAT transcripts, as in CHILDES, each matched with its media."""

import math
import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import (
    AUDIO_SUFFIXES,
    DUPLICATE,
    KINDS_OF_FOLDER,
    SAVED,
    Inventory,
    composed,
    is_excluded,
    name_of,
    preference,
)
from speechsyntax.corpora.recordings import Format, Recording, Segment, Survey
from speechsyntax.store.listing import printable

HEADER_CHARACTERS, SEARCHED_CHARACTERS = 16_384, 10_000_000
SUFFIXES = (".cha", *AUDIO_SUFFIXES, *(suffix + SAVED for suffix in (".mp3", ".mp4", ".wav")))
MEDIA_LINE = re.compile(r"^@Media:\s*([^,\n]+)(.*)", re.MULTILINE)


class Place(NamedTuple):
    folder: str
    stem: str


def survey(corpus: Corpus, root: Path) -> Survey:
    folders = [root, *([Path(corpus.media)] if corpus.media else [])]
    trees = [Inventory(folder, SUFFIXES, corpus.exclude) for folder in folders]
    media = defaultdict(list)
    for tree in trees:
        for file in filter(_is_media, tree.files):
            media[Place(_folder_of(file), _stem_of(file))].append(f"{tree.root}/{file}")

    transcripts = [file for file in trees[0].files if not _is_media(file)]
    places, lost = _places_of_media(root, transcripts, set(media))
    recordings = []
    for file in transcripts:
        chosen = [min(media[places[file]], key=preference)] if file in places else []
        recordings.append(Recording(name_of(file), (f"{root}/{file}", *chosen)))
    unused = [media[place][0] for place in media.keys() - places.values()]
    _refuse_lost_media(corpus, root, recordings, lost, unused)
    matched = set(map(os.path.abspath, (file for p in places.values() for file in media[p])))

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


def _places_of_media(
    root: Path, transcripts: list[str], media: set[Place]
) -> tuple[dict[str, Place], list[str]]:
    """For each transcript that has media. And the transcripts that need it, but have none."""
    found, strays = {}, {}
    for file in transcripts:
        folder, stems = _folder_of(file), (_declared_media(root / file), _stem_of(file))
        if beside := [Place(folder, stem) for stem in stems if Place(folder, stem) in media]:
            found[file] = beside[0]
        elif _needs_media(root / file):
            strays[file] = stems

    # Where some do lie in their place, the trees agree, and what is not there is missing.
    mirrored, by_stem, fitting = {place.folder for place in found.values()}, defaultdict(list), {}
    for place in (place for place in media if place.folder not in mirrored):
        by_stem[place.stem].append(place)
    for file, (declared, stem) in strays.items():
        folder = _folder_of(file)
        alike = [] if folder in mirrored else by_stem[declared] or by_stem[stem]
        fitting[file] = [place for place in alike if _are_one_folder(folder, place.folder)]
    claims = Counter(place for fits in fitting.values() for place in fits)
    moved = {file: fits[0] for file, fits in fitting.items() if len(fits) == 1 == claims[fits[0]]}
    if moved:
        file, place = min(moved.items())
        note = f"{len(moved):,} transcript(s) take their media from another folder"
        print(printable(f"{root}: {note}, as {file} does from {place.folder}/."), file=sys.stderr)
    return found | moved, [name_of(file) for file in strays if file not in moved]


def _are_one_folder(*paths: str) -> bool:
    """Unpacking adds or loses folders, but ann/ never becomes ben/, nor 1/2/ 2/1/."""
    parts = ([p for p in path.split("/") if p and p not in KINDS_OF_FOLDER] for path in paths)
    shorter, longer = sorted(parts, key=len)
    rest = iter(longer)
    return all(part in rest for part in shorter)


def _refuse_lost_media(
    corpus: Corpus, root: Path, recordings: list[Recording], lost: list[str], unused: list[str]
) -> None:
    wanted = [one for one in recordings if not is_excluded(one.name, corpus.exclude)]
    matched = sum(len(files) > 1 for _, files in wanted)
    lost = [name for name in lost if not is_excluded(name, corpus.exclude)]
    share = len(lost) / max(1, matched + len(lost))
    if share <= corpus.missing_media:
        return
    media, example = Path(corpus.media or root), Path(lost[0])
    namesakes = [file for file in unused if _stem_of(file) == _stem_of(lost[0])]
    shown = some_of([name_of(file) for file in sorted(namesakes or unused)], 2)
    raise UserError(
        f"{root}: {len(lost):,} of {matched + len(lost):,} aligned transcripts have no media file: "
        f"{some_of(lost, 3)}."
        + (f" {len(unused):,} media file(s) have no transcript: {shown}." if unused else "")
        + f"\nThe media of {example} was expected at {media / example.with_suffix('.mp3')}, in any "
        "format. Unpack each zip into a folder named after its corpus, so that the trees agree:\n"
        f"  {root}/Eng-NA/Brown/Adam/020304.cha\n  {media}/Eng-NA/Brown/Adam/020304.mp3\n"
        "If the media lies elsewhere, give the corpus's `media` folder. To train without these "
        f"transcripts, give it `missing_media: {math.ceil(100 * share) / 100}`."
    )


def _start_of(transcript: Path, characters: int) -> str:
    try:
        with transcript.open(encoding="utf-8", errors="replace") as file:
            return file.read(characters)
    except OSError:  # reported with the other broken files, when it is read in full
        return ""


def _needs_media(transcript: Path) -> bool:
    """Not if it is not aligned, or says that it has none."""
    text = _start_of(transcript, SEARCHED_CHARACTERS)
    line = MEDIA_LINE.search(text)
    return "\x15" in text and not (line and re.search("missing|unlinked", line[2], re.IGNORECASE))


def _declared_media(transcript: Path) -> str:
    line = MEDIA_LINE.search(_start_of(transcript, HEADER_CHARACTERS))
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
    settings=("media", "trimming", "missing_media"),
    annotated=True,
)
