"""Finding recorded words: TIMIT's sentences with their .WRD files, or a folder for each word."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath

from speechsyntax.config.errors import UserError
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES, DUPLICATE, Inventory, one_of_each

LeftOut = list[tuple[str, str, int]]  # files that were not read: a word, a reason, and how many
WAY_OUT = "Point gan.path at TIMIT or at a folder for each word, or change the words."


def find_word_files(root: Path, words: Collection[str], way_out: str = WAY_OUT) -> Inventory:
    """The files that the tokens of `words` are read from."""
    found = Inventory(root, (*AUDIO_SUFFIXES, ".wrd"))
    if is_timit(found.files):
        return found
    found.keep_only([name for name in found.files if word_of(name) in words], "another word")
    found.keep_only(one_of_each(found.files), DUPLICATE)
    if missing := sorted(set(words) - {word_of(name) for name in found.files}):
        raise UserError(
            f"{root}: has no .WRD files, and no folder of recordings for {', '.join(missing)}. "
            + way_out
        )
    return found


def is_timit(files: list[str]) -> bool:
    return any(name.lower().endswith(".wrd") for name in files)


def word_of(name: str) -> str:
    return PurePosixPath(name).parent.name.lower()
