"""Listing a corpus's recordings and their files. No audio is opened here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from speechsyntax.errors import UserError
from speechsyntax.files import find_files, stable_fraction
from speechsyntax.settings import Corpus

# Where one recording comes in several formats, the first of these is read.
AUDIO_SUFFIXES = (
    ".wav", ".flac", ".sph", ".aif", ".aiff", ".mp3", ".m4a", ".ogg", ".opus", ".mp4", ".mov",
)  # fmt: skip
SUFFIXES = re.compile(f"(?:{'|'.join(map(re.escape, AUDIO_SUFFIXES))})+$", re.IGNORECASE)
HEADER_CHARACTERS = 16_384


class Recording(NamedTuple):
    name: str  # the path inside the corpus: stems are not unique
    files: tuple[str, ...]  # the audio; or a transcript, then its media if there is any


def list_recordings(corpus: Corpus, root: Path) -> list[Recording]:
    recordings = LISTERS[corpus.kind](corpus, root)
    if not recordings:
        wanted = "CHAT transcripts (.cha)" if corpus.kind == "chat" else "audio files"
        raise UserError(f"{root}: holds no {wanted}. Check the path, and unpack any archives.")
    return recordings


def in_shards(recordings: list[Recording], count: int) -> dict[int, list[Recording]]:
    """A recording's shard depends on its name alone, so adding one changes one shard."""
    shards = defaultdict(list)
    for recording in recordings:
        shards[int(stable_fraction(recording.name) * count)].append(recording)
    return dict(sorted(shards.items()))


def is_excluded(name: str, pattern: str) -> bool:
    """`pattern` is a recording's name, a folder, or a shell pattern."""
    pattern = composed(pattern).rstrip("/")
    return name == pattern or name.startswith(f"{pattern}/") or fnmatchcase(name, pattern)


def check_exclusions(corpus: str, patterns: Sequence[str], names: Sequence[str]) -> None:
    for pattern in patterns:
        if not any(is_excluded(name, pattern) for name in names):
            raise UserError(
                f"corpora.{corpus}.exclude: '{pattern}' matches no recording. "
                f"Their names look like '{names[0]}'."
            )


def one_of_each(files: list[str]) -> list[str]:
    """Of take.wav, take.mp3 and take.WAV.wav, only the first is a recording."""
    formats = defaultdict(list)
    for file in files:
        formats[SUFFIXES.sub("", file)].append(file)
    return [min(own, key=lambda file: (_preference(file), len(file))) for own in formats.values()]


def composed(name: str) -> str:
    """macOS stores an accent apart from its letter, and other systems together."""
    return unicodedata.normalize("NFC", name)


def _stem_of(name: str) -> str:
    return composed(name.rpartition("/")[2].rpartition(".")[0]).casefold()


def _list_folder(corpus: Corpus, root: Path) -> list[Recording]:
    names = one_of_each(find_files(root, AUDIO_SUFFIXES))
    return [Recording(composed(name), (f"{root}/{name}",)) for name in names]


def _list_librispeech(corpus: Corpus, root: Path) -> list[Recording]:
    """`root` may be a subset, the folder of subsets, or a folder above that."""
    subsets = defaultdict(list)
    above = root.resolve().parts
    for name in find_files(root, (".flac",)):
        parts = (*above, *name.split("/"))[-4:]  # subset/speaker/chapter/file
        subsets[parts[0]].append(Recording("/".join(parts), (f"{root}/{name}",)))
    wanted = corpus.subsets or [s for s in subsets if s.startswith("train")] or list(subsets)
    if missing := [subset for subset in wanted if subset not in subsets]:
        raise UserError(
            f"{root}: lacks the subset {', '.join(missing)} (it has "
            f"{', '.join(subsets) or 'none'}). Unpack it there, or change the corpus's subsets."
        )
    recordings = sorted(recording for subset in wanted for recording in subsets[subset])
    if len({recording.name for recording in recordings}) < len(recordings):
        raise UserError(f"{root}: holds two copies of a subset. Point the path at one of them.")
    return recordings


def _list_chat(corpus: Corpus, root: Path) -> list[Recording]:
    media = defaultdict(list)
    for tree in [root, *([Path(corpus.media)] if corpus.media else [])]:
        for name in find_files(tree, AUDIO_SUFFIXES):
            media[_folder_of(name), _stem_of(name)].append(f"{tree}/{name}")

    recordings = []
    for name in find_files(root, (".cha",)):
        folder, declared = _folder_of(name), _declared_media(root / name)
        formats = media[folder, declared] or media[folder, _stem_of(name)]
        chosen = sorted(formats, key=_preference)[:1]
        recordings.append(Recording(composed(name), (f"{root}/{name}", *chosen)))
    return recordings


def _declared_media(transcript: Path) -> str:
    try:
        with transcript.open(encoding="utf-8", errors="replace") as file:
            line = re.search(r"^@Media:\s*([^,\n]+)", file.read(HEADER_CHARACTERS), re.MULTILINE)
    except OSError:  # reported with the other broken files, when it is read in full
        return ""
    name = line[1].strip('" \t') if line else ""
    return _stem_of(name if name.lower().endswith(AUDIO_SUFFIXES) else f"{name}.")


def _folder_of(name: str) -> str:
    return "/".join(part for part in composed(name).casefold().split("/")[:-1] if part != "0wav")


def _preference(file: str) -> int:
    return AUDIO_SUFFIXES.index(Path(file).suffix.lower())


LISTERS: dict[str, Callable[[Corpus, Path], list[Recording]]] = {
    "chat": _list_chat,
    "librispeech": _list_librispeech,
    "folder": _list_folder,
}
