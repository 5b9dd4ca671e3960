"""Fingerprints of the package's code, so that an edit is never mistaken for what was there.

`shipped.json` has those of the files that define a stored step. Only a file that differs enters a
key, so an upgrade retrains nothing. After changing one for everybody, run this module.
"""

from collections.abc import Iterable
from functools import cache

from speechsyntax.io.files import digest, read_json, write_json
from speechsyntax.store.layout import PACKAGE

SHIPPED = PACKAGE / "store" / "shipped.json"
EDITED_CODE = "edited_code"  # among a step's settings


@cache
def fingerprint(file: str) -> str:
    """Comment lines, blank lines and line endings do not count."""
    lines = (line.rstrip() for line in (PACKAGE / file).read_text("utf-8-sig").splitlines())
    return digest([line for line in lines if line and not line.lstrip().startswith("#")])[:16]


@cache
def shipped() -> dict[str, str]:
    return read_json(SHIPPED)


def edits_to(files: Iterable[str]) -> dict[str, str]:
    return {file: fingerprint(file) for file in files if fingerprint(file) != shipped().get(file)}


@cache
def package_fingerprint(*left_out: str) -> str:
    """Of all the code and templates, but for some of the package's folders."""
    paths = [*PACKAGE.rglob("[!.]*.py"), *PACKAGE.rglob("[!.]*.jinja")]
    files = [path.relative_to(PACKAGE) for path in paths]
    return digest({str(f): fingerprint(str(f)) for f in files if f.parts[0] not in left_out})


if __name__ == "__main__":
    write_json(SHIPPED, {file: fingerprint(file) for file in sorted(shipped())})
