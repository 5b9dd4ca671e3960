"""Fetching an archive, and unpacking only plain files, only inside its folder."""

import gzip
import hashlib
import logging
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import IO

import requests
from tqdm import tqdm

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import file_digest, write_json

log = logging.getLogger(__name__)
CHUNK_BYTES = 2**20
MAX_EXPANSION = 200  # audio barely compresses
WAY_OUT = "Run again, or download and unpack it yourself and give its path in the config."


def transfer(url: str, path: Path) -> None:
    """`path` appears only when it is whole. Tries again for as long as each try gets further."""
    part = path.with_suffix(".part")
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    while True:
        before = part.stat().st_size
        try:
            _fetch_rest(url, part)
            break
        except requests.RequestException as error:
            if part.stat().st_size <= before:
                raise
            log.warning("%s: cut off (%s); going on", url, error)
    part.replace(path)


def _fetch_rest(url: str, part: Path) -> None:
    noted, have = part.with_suffix(".version"), part.stat().st_size
    headers = {"Accept-Encoding": "identity"}  # or a range would count other bytes than ours
    if have and noted.exists() and (version := noted.read_text()):
        # If the file has changed since, the server sends all of it.
        headers |= {"Range": f"bytes={have}-", "If-Range": version}
    with requests.get(url, headers=headers, stream=True, timeout=60) as reply:
        continues = reply.headers.get("Content-Range", "").startswith(f"bytes {have}-")
        unusable = (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
        if "Range" in headers and not continues and reply.status_code in unusable:
            noted.unlink()
            return _fetch_rest(url, part)
        reply.raise_for_status()
        have = have if continues else 0
        left = int(reply.headers.get("Content-Length", 0))
        progress = tqdm(initial=have, total=left and have + left, unit="B", unit_scale=True)
        with progress, part.open("ab" if continues else "wb") as file:
            if not continues:
                noted.write_text(_version_of(reply))
            for chunk in reply.iter_content(CHUNK_BYTES):
                progress.update(file.write(chunk))


def _version_of(reply: requests.Response) -> str:
    tag = reply.headers.get("ETag", "W/")  # a weak tag does not promise the same bytes
    return reply.headers.get("Last-Modified", "") if tag.startswith("W/") else tag


def download(url: str, checksum: str | None, folder: Path) -> None:
    """Leave the archive's files in `folder/data`, which appears whole or not at all."""
    data, unpacking, incoming = folder / "data", folder / "unpacking", folder / "incoming"
    if data.exists():
        return
    archive = incoming / "archive"
    if not archive.exists():
        log.info("fetching %s", url)
        try:
            transfer(url, archive)
        except requests.RequestException as error:
            raise UserError(
                f"{url}: the download failed or was cut off ({error}). Run again to go on from "
                "there, or download and unpack it yourself and give its path in the config."
            ) from error
    sha256 = file_digest(archive)
    if checksum and not _matches(archive, sha256, checksum):
        archive.unlink()
        cause = "does not match its checksum; it may be cut off, or a web page"
        raise UserError(f"{url}: {cause}. {WAY_OUT}")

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
