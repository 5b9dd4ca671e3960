"""Finding files that are byte for byte the same, while reading as little as possible."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

from speechsyntax.io.files import digest, file_digest, read_json, write_json
from speechsyntax.store.input_files import state_of, status_of
from speechsyntax.store.layout import SEEN_INPUTS

SMALLEST_RECORDING = 1000  # bytes. Empty files are alike too, but must be named as broken
SAMPLED_BYTES = 4096
# What file managers add to the name of a copy.
COPY_MARKS = re.compile(r"^copy of |(?:[ _-]+copy(?: \d+)?| ?\(\d+\))+$")


def later_copies(recordings: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Of recordings whose files have the same names and bytes, all but the one nearest the top."""
    alike = _groups(recordings, _names)
    sized = [group for named in alike for group in _groups(named, _sizes)]
    return {
        files
        for group in _identical(sized)
        for files in sorted(group, key=lambda files: (len(files[0]), files))[1:]
    }


Group = list[tuple[str, ...]]


def _identical(sized: list[Group]) -> list[Group]:
    """The answer is remembered for as long as no file in question changes."""
    if not sized:
        return []
    paths = [file for group in sized for files in group for file in files]
    states = list(map(state_of, paths))
    record = SEEN_INPUTS / "copies" / f"{digest([sized, states])[:20]}.json"
    if not record.exists():
        sampled = [group for alike in sized for group in _groups(alike, _middle)]
        write_json(
            record, {"groups": [group for alike in sampled for group in _groups(alike, _hashes)]}
        )
    return [[tuple(files) for files in group] for group in read_json(record)["groups"]]


def _groups(
    members: Iterable[tuple[str, ...]], trait: Callable[[tuple[str, ...]], Hashable]
) -> list[Group]:
    """Those of two or more that share a trait. None is a trait that nobody shares."""
    groups = defaultdict(list)
    for files in members:
        try:
            groups[trait(files)].append(files)
        except OSError:  # named later, with the other broken files
            continue
    return [group for shared, group in groups.items() if len(group) > 1 and shared is not None]


def _names(files: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(COPY_MARKS.sub("", Path(file).stem.casefold()) for file in files)


def _sizes(files: tuple[str, ...]) -> tuple[int, ...] | None:
    sizes = tuple(status_of(file).st_size for file in files)
    return sizes if sizes[-1] >= SMALLEST_RECORDING else None


def _middle(files: tuple[str, ...]) -> int:
    with Path(files[-1]).open("rb") as file:
        file.seek(file.seek(0, os.SEEK_END) // 2)
        return hash(file.read(SAMPLED_BYTES))


def _hashes(files: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(file_digest(Path(file)) for file in files)
