"""Storing files so that they are whole and carry their format."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from speechsyntax.config.errors import UserError

FORMAT_VERSION = 1


@contextmanager
def atomic(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: dict[str, Any]) -> None:
    with atomic(path) as file:
        stored = {"format": FORMAT_VERSION, **content}
        file.write(json.dumps(stored, indent=1).encode())


def read_json(path: Path) -> dict[str, Any]:
    return without_format(json.loads(path.read_bytes()), path)


def without_format(stored: dict[str, Any], path: Path) -> dict[str, Any]:
    version = stored.pop("format", None)
    if version != FORMAT_VERSION:
        raise UserError(
            f"{path}: stored in format {version}, but this release reads format "
            f"{FORMAT_VERSION}. Upgrade speechsyntax."
        )
    return stored


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def tree_digest(path: Path) -> str:
    """Of a file, or of a folder's files and their names. Hidden files do not count."""
    if not path.is_dir():
        return file_digest(path)
    return digest({file.name: tree_digest(file) for file in path.iterdir() if file.name[0] != "."})


def stable_fraction(name: str) -> float:
    """A number in [0, 1) that depends on the name alone: the basis of splits and shards."""
    hashed = hashlib.blake2b(os.fsencode(name), digest_size=6).digest()
    return int.from_bytes(hashed) / 2**48
