"""Checks that the config's sections share. Each yields a setting's name and what is wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}")
Faults = Iterator[tuple[str, str]]


def missing(key: str, path: str | None, folder: bool = True) -> Faults:
    exists = Path.is_dir if folder else Path.is_file
    if path is not None and not (path and exists(Path(path))):
        where = "" if Path(path).is_absolute() else f" A relative path starts from {Path.cwd()}."
        yield key, f"there is no {'folder' if folder else 'file'} '{path}'.{where}"


def repeated(key: str, values: Sequence[object]) -> Faults:
    if len(set(values)) < len(values):
        yield key, "lists a value twice."


def distinct_within(key: str, numbers: Sequence[int], lowest: int, highest: int) -> Faults:
    yield from repeated(key, numbers)
    if not all(lowest <= number <= highest for number in numbers):
        yield key, f"every entry should be from {lowest} to {highest}."


def misnamed(key: str, named: Mapping[str, object]) -> Faults:
    for name in named:
        if not NAME.fullmatch(name):
            yield key, f"'{name}' names folders, so use only letters, digits, '.', '-' and '_'."
