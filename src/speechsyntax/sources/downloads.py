"""Fetching an archive, and unpacking only plain files, only inside its folder."""

import gzip
import hashlib
import logging
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO

import requests

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import file_digest, write_json
from speechsyntax.sources.transfer import transfer

log = logging.getLogger(__name__)
MAX_EXPANSION = 200  # audio barely compresses
WAY_OUT = "Run again, or download and unpack it yourself and give its path in the config."


def download(url: str, checksum: str | None, folder: Path, mirrors: Sequence[str] = ()) -> None:
    """Leave the archive's files in `folder/data`, which appears whole or not at all."""
    data, unpacking, incoming = folder / "data", folder / "unpacking", folder / "incoming"
    if data.exists():
        return
    archive = incoming / "archive"
    sha256 = _fetch([url, *mirrors], checksum, archive)

    shutil.rmtree(unpacking, ignore_errors=True)
    try:
        _unpack(archive, url, unpacking)
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        archive.unlink()
        cause = "is not a whole archive; it may be cut off, or a web page"
        raise UserError(f"{url}: {cause}. {WAY_OUT}") from error
    write_json(folder / "archive.json", {"url": url, "sha256": sha256})
    unpacking.rename(data)
    shutil.rmtree(incoming)


def _fetch(urls: Sequence[str], checksum: str | None, archive: Path) -> str:
    """Returns its SHA-256. Only parts that do not fit together are worth one more try."""
    log.info("fetching %s", urls[0])
    for _ in range(2):
        try:
            is_joined = not archive.exists() and transfer(urls, archive, bool(checksum))
        except requests.RequestException as error:
            raise UserError(
                f"{urls[0]}: the download failed or was cut off ({error}). Run again to go on from "
                "there, or download and unpack it yourself and give its path in the config."
            ) from error
        sha256 = file_digest(archive)
        if not checksum or _matches(archive, sha256, checksum):
            return sha256
        archive.unlink()
        if not is_joined:
            break
    cause = "does not match its checksum; it may be cut off, or a web page"
    raise UserError(f"{urls[0]}: {cause}. {WAY_OUT}")


def _matches(archive: Path, sha256: str, checksum: str) -> bool:
    algorithm, _, expected = checksum.lower().rpartition(":")
    if algorithm in ("", "sha256"):
        return sha256 == expected
    with archive.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def _unpack(archive: Path, url: str, folder: Path) -> None:
    folder.mkdir()
    allowance = MAX_EXPANSION * archive.stat().st_size
    for name, size, content in _members(archive, url):
        allowance -= size
        path = PurePosixPath(name)
        if content is None or path.is_absolute() or ".." in path.parts or allowance < 0:
            raise UserError(f"{url}: is unsafe to unpack, at '{name}'. Get it from its publisher.")
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with content, (folder / path).open("wb") as file:
            shutil.copyfileobj(content, file)


def _members(archive: Path, url: str) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    if url.endswith(".zip"):
        # The lexical task's names hold IPA letters, and zip tools often do not flag them as UTF-8.
        with zipfile.ZipFile(archive, metadata_encoding="utf-8") as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, zipped.open(entry)
    else:
        with tarfile.open(archive, "r:gz") as tar:
            for member in tar:
                if not member.isdir():
                    content = tar.extractfile(member) if member.isfile() else None
                    yield member.name, member.size, content
