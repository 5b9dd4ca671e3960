"""Which audio file an annotation is of. Stems recur, so the folders must agree too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from speechsyntax.corpora.inventory import AUDIO_SUFFIXES, KINDS_OF_FOLDER, composed, preference

TABLES = (".csv", ".tsv", ".xlsx")
Parts = tuple[str, ...]


class MediaFile(NamedTuple):
    name: str  # inside its tree
    path: str


def parts_of(name: str) -> Parts:
    """A recording's folders and stem, however the path was written."""
    name = composed(name).casefold().replace("\\", "/")
    stem = name.rpartition(".")[0] if name.endswith(AUDIO_SUFFIXES) else name
    return tuple(part for part in stem.split("/") if part not in ("", ".", "..")) or ("",)


class Declared:
    """The recordings that one annotation file names."""

    def __init__(self, names: Iterable[Parts]) -> None:
        self.names, self._by_stem = set(names), defaultdict(list)
        for name in self.names:
            self._by_stem[name[-1]].append(name)

    def named_for(self, media: str) -> Parts | None:
        parts = parts_of(media)
        endings = (parts[place:] for place in range(len(parts)))
        if whole := next((ending for ending in endings if ending in self.names), None):
            return whole
        shared = {name: _shared_ending(name, parts) for name in self._by_stem[parts[-1]]}
        longest = max(shared.values(), default=0)
        best = [name for name, length in shared.items() if length == longest]
        return best[0] if len(best) == 1 else None


class Media:
    def __init__(self, files: Iterable[MediaFile], annotations: Iterable[str]) -> None:
        self._by_stem, self._by_ending = defaultdict(list), defaultdict(list)
        for file in files:
            *folder, stem = parts_of(file.name)
            self._by_stem[stem].append(file)
            self._by_ending[(*_whose(folder)[-1:], stem)].append(file)
        self._annotated = set(map(_namesake, annotations))

    def find(self, annotation: str, name: Parts, declared: Declared) -> MediaFile | None:
        """`name` is one of those that the file declares. None if no audio fits, or several do."""
        *folder, stem = _namesake(annotation)
        if len(declared.names) > 1:  # the job that reads the file must come to the same answer
            alike = self._alike(folder, name)
            return _best([m for m in alike if declared.named_for(m.path) == name], folder, name)
        named, namesake = (_best(self._alike(folder, n), folder, n) for n in (name, (stem,)))
        if named and namesake and named != namesake and (*folder, name[-1]) in self._annotated:
            return None  # a copy of that other annotation file, perhaps with its link unchanged
        # A link in ELAN or a diariser's name may be stale. A table's cell is meant.
        is_meant = name != ("",) and annotation.lower().endswith(TABLES)
        return named or (None if is_meant else namesake)

    def _alike(self, folder: list[str], name: Parts) -> list[MediaFile]:
        """With its stem. If a thousand folders hold an audio.wav, only the likely ones."""
        owners = [*_whose(name[:-1])[-1:], *_whose(folder)[-1:]]
        likely = [file for owner in owners for file in self._by_ending[owner, name[-1]]]
        return likely or self._by_stem[name[-1]]


def _best(files: list[MediaFile], folder: list[str], name: Parts) -> MediaFile | None:
    fits = {file: fit for file in files if (fit := _fit(file, folder, name))}
    highest = max(fits.values(), default=None)
    best = [file for file, fit in fits.items() if fit == highest]
    if len({parts_of(file.name) for file in best}) != 1:
        return None
    return min(best, key=lambda file: preference(file.name))


def _fit(file: MediaFile, folder: list[str], name: Parts) -> tuple[int, bool, bool] | None:
    """Higher is better. None if the audio lies in what seems to be another child's folder."""
    *its_folder, _ = parts_of(file.name)
    ours, theirs = _whose(folder), _whose(its_folder)
    shared = _shared_ending(name, parts_of(file.path))
    is_named = bool(_whose(name[-shared:-1])) or 1 < shared == len(name)
    is_nested = all(mine == other for mine, other in zip(ours, theirs, strict=False))
    is_named_otherwise = _whose(name[:-1]) and theirs and theirs != ours
    if is_named or (is_nested and not is_named_otherwise):
        return shared, ours == theirs, its_folder == folder
    return None


def _whose(folders: Sequence[str]) -> list[str]:
    return [folder for folder in folders if folder not in KINDS_OF_FOLDER]


def _namesake(annotation: str) -> Parts:
    return parts_of(f"{annotation.rpartition('.')[0]}.wav")


def _shared_ending(first: Parts, second: Parts) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
