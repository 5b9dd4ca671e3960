"""Errors that users can act on, shown without a traceback, and the checks that find them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}")
Faults = Iterator[tuple[str, str]]


class UserError(Exception):
    """The message names the file or setting, the cause and the way out."""


class BrokenFileError(UserError):
    """One input file cannot be used. Corpus readers collect these and report them together."""

    def __init__(self, path: object, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path, self.cause = path, cause


class MissingFromStoreError(UserError):
    def __init__(self, file: object, step_folder: object) -> None:
        super().__init__(f"{file}: is missing. Remove {step_folder} and run again.")


def refuse_all(heading: str, faults: Sequence[str]) -> None:
    """If there are any, give them in one message, a line for each."""
    if faults:
        raise UserError("\n  ".join([heading, *faults]))


def some_of(names: Sequence[object], shown: int = 5) -> str:
    listed = ", ".join(map(str, names[:shown]))
    return listed if len(names) <= shown else f"{listed} and {len(names) - shown:,} more"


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
