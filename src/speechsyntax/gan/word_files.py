"""Finding recorded words: TIMIT's sentences with their .WRD files, or a folder for each word."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath

from speechsyntax.corpora.recordings import AUDIO_SUFFIXES, one_of_each
from speechsyntax.errors import UserError
from speechsyntax.files import find_files


def find_word_files(root: Path, words: Collection[str]) -> list[str]:
    """The files that the tokens of `words` are read from."""
    files = find_files(root, (*AUDIO_SUFFIXES, ".wrd"))
    if is_timit(files):
        return files
    files = one_of_each([name for name in files if word_of(name) in words])
    if missing := sorted(set(words) - {word_of(name) for name in files}):
        raise UserError(
            f"{root}: has no .WRD files, and no folder of recordings for {', '.join(missing)}. "
            "Point gan.path at TIMIT or at a folder for each word, or change the words."
        )
    return files


def is_timit(files: list[str]) -> bool:
    return any(name.lower().endswith(".wrd") for name in files)


def word_of(name: str) -> str:
    return PurePosixPath(name).parent.name.lower()
