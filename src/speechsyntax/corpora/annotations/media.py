"""Which audio file an annotation is of. Stems recur, so the folders must agree too."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import NamedTuple

from speechsyntax.corpora.inventory import composed
from speechsyntax.corpora.suffixes import AUDIO_SUFFIXES, preference

# Folders that sort files by their kind, and so say nothing of whose recording it is.
KINDS_OF_FOLDER = {
    "0wav", "annotation", "annotations", "audio", "converted", "eaf", "elan", "media", "mp3",
    "praat", "raw", "recordings", "rttm", "sound", "sounds", "textgrid", "textgrids", "transcripts",
    "video", "videos", "wav", "wavs",
}  # fmt: skip
Parts = tuple[str, ...]


class MediaFile(NamedTuple):
    name: str  # inside its tree
    path: str


def parts_of(name: str) -> Parts:
    """A recording's folders and stem, however the path was written."""
    name = composed(name).casefold().replace("\\", "/")
    stem = name.rpartition(".")[0] if name.endswith(AUDIO_SUFFIXES) else name
    return tuple(part for part in stem.split("/") if part not in ("", ".", "..")) or ("",)


def named_for(media: str, declared: Collection[Parts]) -> Parts | None:
    """Which of the recordings in an annotation file is this media."""
    own = parts_of(media)
    endings = (own[place:] for place in range(len(own)))
    if whole := next((ending for ending in endings if ending in declared), None):
        return whole
    shared = {name: _shared_ending(name, own) for name in declared if name[-1] == own[-1]}
    best = [name for name, length in shared.items() if length == max(shared.values())]
    return best[0] if len(best) == 1 else None


class Media:
    def __init__(self, files: Iterable[MediaFile]) -> None:
        self._by_stem = defaultdict(list)
        for file in files:
            self._by_stem[parts_of(file.name)[-1]].append(file)

    def find(self, annotation: str, name: Parts, declared: Collection[Parts]) -> MediaFile | None:
        """`name` is one of those `declared` in the file. None if no audio fits, or several do."""
        *folder, file = parts_of(annotation)
        alike = self._by_stem[name[-1]]
        if len(declared) > 1:  # the job that reads the file must come to the same answer
            return _best([m for m in alike if named_for(m.path, declared) == name], folder, name)
        own_stem = file.rpartition(".")[0]
        return _best(alike, folder, name) or _best(self._by_stem[own_stem], folder, (own_stem,))


def _best(files: list[MediaFile], folder: list[str], name: Parts) -> MediaFile | None:
    ours = [part for part in folder if part not in KINDS_OF_FOLDER]

    def fit(file: MediaFile) -> tuple[bool, int, bool, bool]:
        own = parts_of(file.name)
        theirs = [part for part in own[:-1] if part not in KINDS_OF_FOLDER]
        is_nested = all(mine == other for mine, other in zip(ours, theirs, strict=False))
        named = _shared_ending(name, parts_of(file.path))
        is_named = bool(set(name[-named:-1]) - KINDS_OF_FOLDER) or 1 < named == len(name)
        is_beside = own[:-1] == tuple(folder)
        return is_nested or is_named, named, ours == theirs, is_beside

    fits = {file: fit(file) for file in files}
    best = [file for file, own in fits.items() if own[0] and own == max(fits.values())]
    if len({parts_of(file.name) for file in best}) != 1:
        return None
    return min(best, key=lambda file: preference(file.name))


def _shared_ending(first: Parts, second: Parts) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
