"""Listing a corpus's recordings and their files. No audio is opened here."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from speechsyntax.corpora.inventory import DUPLICATE, Inventory, composed, name_of
from speechsyntax.corpora.suffixes import AUDIO_SUFFIXES, one_of_each, preference
from speechsyntax.io.files import stable_fraction
from speechsyntax.settings.errors import UserError, some_of
from speechsyntax.settings.schema import Corpus
from speechsyntax.store.listing import printable

HEADER_CHARACTERS = 16_384


class Recording(NamedTuple):
    name: str  # the path inside the corpus: stems are not unique
    files: tuple[str, ...]  # the audio; or a transcript, then its media if there is any


class Survey(NamedTuple):
    recordings: list[Recording]
    left_out: list[tuple[str, str]]  # every other file's name, and the reason


def survey(corpus: Corpus, root: Path) -> Survey:
    found = LISTERS[corpus.kind](corpus, root)
    if not found.recordings:
        wanted = "CHAT transcripts (.cha)" if corpus.kind == "chat" else "audio files"
        reasons = sorted({reason for _, reason in found.left_out})
        others = f" (left out: {some_of(reasons)})" if reasons else ""
        raise UserError(
            f"{root}: holds no {wanted} to train on{others}. "
            "Check the path, and unpack any archives."
        )
    return found


def list_recordings(corpus: Corpus, root: Path) -> list[Recording]:
    return survey(corpus, root).recordings


def in_shards(recordings: list[Recording], count: int) -> dict[int, list[Recording]]:
    """A recording's shard depends on its name alone, so adding one changes one shard."""
    shards = defaultdict(list)
    for recording in recordings:
        shards[int(stable_fraction(recording.name) * count)].append(recording)
    return dict(sorted(shards.items()))


def _left_out(found: Inventory) -> list[tuple[str, str]]:
    return [(name_of(file), why) for file, why in found.left_out.items()]


def _list_folder(corpus: Corpus, root: Path) -> Survey:
    found = Inventory(root, AUDIO_SUFFIXES, corpus.exclude)
    files = one_of_each(found.files)
    found.keep_only(files, DUPLICATE)
    return Survey([Recording(name_of(f), (f"{root}/{f}",)) for f in files], _left_out(found))


def _list_librispeech(corpus: Corpus, root: Path) -> Survey:
    """`root` may be a subset, the folder of subsets, or a folder above that."""
    found = Inventory(root, (".flac",), corpus.exclude)
    subsets: dict[str, dict[str, str]] = defaultdict(dict)
    above = root.resolve().parts
    for file in found.files:
        parts = (*above, *file.split("/"))[-4:]  # subset/speaker/chapter/file
        subsets[parts[0]][file] = printable("/".join(parts))
    wanted = corpus.subsets or [s for s in subsets if s.startswith("train")] or list(subsets)
    if missing := [subset for subset in wanted if subset not in subsets]:
        raise UserError(
            f"{root}: lacks the subset {', '.join(missing)} (it has "
            f"{', '.join(subsets) or 'none'}). Unpack it there, or change the corpus's subsets."
        )
    names = {file: name for subset in wanted for file, name in subsets[subset].items()}
    if len(set(names.values())) < len(names):
        raise UserError(f"{root}: holds two copies of a subset. Point the path at one of them.")
    found.keep_only(names, "subset not chosen")
    recordings = sorted(Recording(name, (f"{root}/{file}",)) for file, name in names.items())
    return Survey(recordings, _left_out(found))


def _list_chat(corpus: Corpus, root: Path) -> Survey:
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


LISTERS: dict[str, Callable[[Corpus, Path], Survey]] = {
    "chat": _list_chat,
    "librispeech": _list_librispeech,
    "folder": _list_folder,
}
