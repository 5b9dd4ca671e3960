"""Finding a user's files under a folder."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.store.layout import holds_results


@dataclass
class Listing:
    """Relative paths. Hidden files, archives' and Office's litter, and results/ are in none."""

    files: list[str] = field(default_factory=list)  # with a wanted suffix
    others: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # to files or folders
    dangling: list[str] = field(default_factory=list)  # links that may have led to a folder


def find_files(root: Path, suffixes: Collection[str]) -> list[str]:
    listing = list_folder(root, suffixes)
    refuse_dangling(root, listing.dangling)
    return listing.files


def list_folder(root: Path, suffixes: Collection[str]) -> Listing:
    listing, endings = Listing(), tuple(suffixes)
    waiting, visited = [""], set()
    while waiting:
        prefix = waiting.pop()
        folder = root / prefix
        # Links are followed, since corpora are often assembled from them, but each folder once.
        identity, entries = _entries(folder)
        if identity in visited or (prefix and holds_results(folder, [e.name for e in entries])):
            continue
        visited.add(identity)
        subfolders = []
        for entry in entries:
            name = prefix + entry.name
            if entry.name.startswith((".", "~$")) or entry.name == "__MACOSX":
                continue
            if entry.is_symlink():
                listing.links.append(name)
            is_dangling = entry.is_symlink() and not _holds(entry.stat)
            if _holds(entry.is_dir):
                subfolders.append(name)
            elif name.lower().endswith(endings) and (is_dangling or entry.is_file()):
                listing.files.append(name)  # if it dangles, its reader names it as broken
            else:
                (listing.dangling if is_dangling else listing.others).append(name)
        waiting += [f"{name}/" for name in sorted(subfolders, reverse=True)]
    listing.files.sort()
    return listing


def refuse_dangling(root: Path, links: list[str], way_out: str = "remove the link") -> None:
    if links:
        named = [
            printable(f"{root / link} -> {(root / link).readlink()}") for link in sorted(links)
        ]
        raise UserError(
            f"{some_of(named)}: the link leads nowhere, so files may be missing. "
            f"Mount its disk, mend it, or {way_out}."
        )


def printable(name: str) -> str:
    r"""A file name's bytes that are not UTF-8 become text such as \xe9."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def _entries(folder: Path) -> tuple[tuple[int, int], list[os.DirEntry[str]]]:
    try:
        status = folder.stat()
        return (status.st_dev, status.st_ino), list(os.scandir(folder))
    except OSError as error:
        raise UserError(f"{folder}: cannot be listed ({error.strerror}).") from error


def _holds(test: Callable[[], object]) -> bool:
    try:
        return bool(test())
    except OSError:  # a link to nothing, or to itself
        return False
