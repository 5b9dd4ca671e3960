"""Fetching one large file over HTTP, going on from wherever an earlier attempt stopped."""

import logging
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

log = logging.getLogger(__name__)
CHUNK_BYTES = 2**20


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
