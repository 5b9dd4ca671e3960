"""Fetching one large file from servers that fail, move it, or cut it off."""

import logging
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from speechsyntax.io.progress import Progress

log = logging.getLogger(__name__)
CHUNK_BYTES = MB = 10**6
# It waits 0, 4, 8, 16 and 32 s, or as long as the server asks.
RETRY = Retry(
    total=5,
    connect=3,
    backoff_factor=2,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    retry_after_max=300,
    raise_on_status=False,
)


def transfer(urls: Sequence[str], path: Path, is_checked: bool) -> bool:
    """From the first address that works. Returns whether the file was joined from several parts.

    If a checksum will be checked, it goes on from any server. Otherwise, only the server can tell
    that its file is still the one that was begun.
    """
    part = path.with_suffix(".part")
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    waiting = list(urls)
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        while True:
            before = part.stat().st_size
            try:
                is_joined = _fetch_rest(session, waiting[0], part, is_checked)
                break
            except requests.RequestException as error:
                url = waiting[0] if part.stat().st_size > before else waiting.pop(0)
                if not waiting:
                    raise
                log.warning("%s: failed (%s); going on from %s", url, error, waiting[0])
    part.replace(path)
    return is_joined


def _fetch_rest(session: requests.Session, url: str, part: Path, is_checked: bool) -> bool:
    noted, have = part.with_suffix(".version"), part.stat().st_size
    headers = {"Accept-Encoding": "identity"}  # or a range would count other bytes than ours
    if have and is_checked:
        headers["Range"] = f"bytes={have}-"
    elif have and noted.exists() and (version := noted.read_text()):
        # If the file has changed since, the server sends all of it.
        headers |= {"Range": f"bytes={have}-", "If-Range": version}
    with session.get(url, headers=headers, stream=True, timeout=60) as reply:
        sent = reply.headers.get("Content-Range", "")
        if have and sent == f"bytes */{have}":  # it was stopped after the last byte
            return True
        continues = bool(have) and sent.startswith(f"bytes {have}-")
        unusable = (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE)
        if "Range" in headers and not continues and reply.status_code in unusable:
            part.write_bytes(b"")
            return _fetch_rest(session, url, part, is_checked)
        reply.raise_for_status()
        if reply.headers.get("Content-Type", "").startswith("text/html"):
            raise requests.RequestException("the server sent a web page")
        have = have if continues else 0
        left = int(reply.headers.get("Content-Length", 0))
        progress = Progress((have + left) // MB, "MB", have // MB)
        with part.open("ab" if continues else "wb") as file:
            if not continues:
                noted.write_text(_version_of(reply))
            for chunk in reply.iter_content(CHUNK_BYTES):
                have += file.write(chunk)
                if left and progress.is_due() and have // MB > progress.first:
                    progress.report(have // MB)
    return continues


def _version_of(reply: requests.Response) -> str:
    tag = reply.headers.get("ETag", "W/")  # a weak tag does not promise the same bytes
    return reply.headers.get("Last-Modified", "") if tag.startswith("W/") else tag
