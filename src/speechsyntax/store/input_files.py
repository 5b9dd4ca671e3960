"""The identity of a user's files, cheap enough to find for 1,000 hours on every call.

The first key of some files is a hash of their paths, sizes, dates and permissions. The job that
reads them records a hash of their content beside it. Whenever the file system shows that they may
have changed, they are read again, and the content decides whether they keep their key.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import digest, file_digest, read_json, write_json
from speechsyntax.store.layout import KEPT_PROVENANCE, SEEN_INPUTS

QUICKLY_READ = 20  # files
Files = Mapping[str, Sequence[str]]  # one or more paths under each name


class InputFiles:
    """Files under names that do not depend on where they lie."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.bytes = 0
        sizes, marks, changes = [], [], []
        for name, paths in files.items():
            for path in paths:
                status = status_of(path)
                self.bytes += status.st_size
                sizes.append(f"{name}\0{status.st_size}")
                marks.append(
                    (path, status.st_mtime_ns, status.st_mode, status.st_uid, status.st_gid)
                )
                # Any program can keep a file's date. These two show an edit or a swap all the same.
                changes.append((status.st_ctime_ns, status.st_ino))
        listing = digest(sizes)
        self._stamp = digest([listing, marks])
        self._record = SEEN_INPUTS / listing[:20] / f"{digest([self._stamp, changes])[:20]}.json"
        self.key = self._recognised()
        self.identity = {"input_listing": listing[:20], "input_key": self.key}

    def _recognised(self) -> str:
        if self._record.exists():
            return read_json(self._record)["key"]
        earlier = [read_json(path) for path in sorted(self._record.parent.glob("[!.]*.json"))]
        if not earlier:
            return self._stamp
        if len(self.files) > QUICKLY_READ:
            print(f"Comparing {len(self.files):,} inputs with those seen before…", file=sys.stderr)
        content = self._content()
        is_taken = any(old["key"] == self._stamp for old in earlier)
        new_key = digest([self._stamp, content]) if is_taken else self._stamp
        key = next((old["key"] for old in earlier if old["content"] == content), new_key)
        write_json(self._record, {"key": key, "content": content})
        return key

    def _content(self) -> str:
        hashes, hash_of = [], cache(file_digest)  # many recordings may share one table
        for paths in self.files.values():
            for path in paths:
                with suppress(OSError):  # named later, as broken files
                    hashes.append(hash_of(Path(path)))
        return digest(hashes)

    def confirm(self, key: str) -> str:
        """Check that these are the files planned for, and return their content's hash."""
        if self.key != key:
            example = next(iter(self.files.values()))[0]
            raise UserError(
                f"{example}, or a file read with it, changed after this run began. Run again."
            )
        return self.content()

    def content(self) -> str:
        """Its hash is remembered for as long as no file changes."""
        if not self._record.exists():
            write_json(self._record, {"key": self.key, "content": self._content()})
        return read_json(self._record)["content"]


def restore_seen_inputs() -> None:
    """If their records were deleted, files that were touched since must still find their keys."""
    if SEEN_INPUTS.exists():
        return
    for provenance in map(read_json, KEPT_PROVENANCE.glob("[!.]*.json")):
        if key := provenance.get("input_key"):
            record = SEEN_INPUTS / provenance["input_listing"] / f"{key[:20]}.json"
            write_json(record, {"key": key, "content": provenance["input_sha256"]})


def first_of(files: Files) -> Path:
    return Path(next(iter(files.values()))[0])


def root_of(files: Files) -> Path:
    """The folder from which the files' names start."""
    return Path(str(first_of(files)).removesuffix(str(Path(next(iter(files))))))


def one_file(path: str | Path) -> InputFiles:
    return InputFiles({"file": [str(path)]})


def status_of(path: str) -> os.stat_result:
    try:
        return os.stat(path)  # noqa: PTH116 (a Path for each of 400,000 files is slow)
    except OSError:  # a dangling link: the job names it with the other broken files
        return os.stat_result((0,) * 10)


def state_of(path: str) -> tuple[int, ...]:
    """It changes whenever the file does."""
    status = status_of(path)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
