"""The identity of a user's files, cheap enough to find for 1,000 hours on every call.

Paths, sizes, dates and permissions decide at first. The job that reads the files records a hash of
their content, so that if they are later touched, copied or moved, they are recognised by that.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from speechsyntax.errors import UserError
from speechsyntax.files import digest, file_digest, read_json, write_json
from speechsyntax.pipeline.layout import SEEN_INPUTS


class InputFiles:
    """Files under names that do not depend on where they lie."""

    def __init__(self, files: Mapping[str, Sequence[str]]) -> None:
        self.files = files
        self.stamp, listing = self._stamps()
        self.seen = SEEN_INPUTS / listing[:20]
        self.key = self._recognised()

    def _stamps(self) -> tuple[str, str]:
        sizes, marks = [], []
        for name, paths in self.files.items():
            for path in paths:
                try:
                    status = os.stat(path)  # noqa: PTH116 (a Path for each of 400,000 files is slow)
                except OSError:  # a dangling link: the job names it with the other broken files
                    status = os.stat_result((0,) * 10)
                sizes.append(f"{name}\0{status.st_size}")
                marks.append(
                    (path, status.st_mtime_ns, status.st_mode, status.st_uid, status.st_gid)
                )
        listing = digest(sizes)
        return digest([listing, marks]), listing

    def _recognised(self) -> str:
        if self._record.exists():
            return read_json(self._record)["key"]
        earlier = [read_json(path) for path in sorted(self.seen.glob("*.json"))]
        if earlier:
            if len(self.files) > 1:
                print(
                    f"Comparing {len(self.files):,} inputs with those seen before…", file=sys.stderr
                )
            content = self._content()
            key = next((old["key"] for old in earlier if old["content"] == content), self.stamp)
            write_json(self._record, {"key": key, "content": content})
            return key
        return self.stamp

    @property
    def _record(self) -> Path:
        return self.seen / f"{self.stamp[:20]}.json"

    def _content(self) -> str:
        hashes = []
        for paths in self.files.values():
            for path in paths:
                with suppress(FileNotFoundError, PermissionError):  # named later, as broken files
                    hashes.append(file_digest(Path(path)))
        return digest(hashes)

    def confirm(self, key: str) -> str:
        """Check that these are still the files planned for, and return their content's hash."""
        if not self._record.exists() and self.key == key:
            write_json(self._record, {"key": key, "content": self._content()})
        if self.key != key or self._stamps()[0] != self.stamp:
            example = next(iter(self.files.values()))[0]
            raise UserError(
                f"{example}, or a file read with it, changed after this run began. Run again."
            )
        return read_json(self._record)["content"]


def one_file(path: str | Path) -> InputFiles:
    return InputFiles({"file": [str(path)]})
