"""Fingerprints of the package's code, so that an edit is never mistaken for what was there.

`shipped.json` has those of the files that define a stored step. Only a file that differs enters a
key, so an upgrade retrains nothing. After changing one for everybody, run this module.
"""

import ast
from collections.abc import Iterable
from functools import cache

from speechsyntax.io.files import digest, read_json, write_json
from speechsyntax.store.layout import PACKAGE

SHIPPED = PACKAGE / "store" / "shipped.json"
EDITED_CODE = "edited_code"  # among a step's settings
FOLLOWED = ("models/", "gan/model/", "features/")  # where a model may keep its parts


@cache
def text_digest(file: str) -> str:
    return digest((PACKAGE / file).read_text("utf-8-sig"))[:16]


@cache
def fingerprint(file: str) -> str:
    """Of what a Python file does. Its comments, docstrings and layout do not count."""
    return digest(_meaning(ast.parse((PACKAGE / file).read_bytes())))[:16]


def _meaning(node: object) -> object:
    """Unlike `ast.dump`, it leaves out empty fields, which differ between versions of Python."""
    if isinstance(node, list):
        texts = [n for n in node if isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant)]
        return [_meaning(inner) for inner in node if inner not in texts]
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = {name: _meaning(v) for name, v in ast.iter_fields(node) if v not in (None, [])}
    return [type(node).__name__, fields]


@cache
def shipped() -> dict[str, str]:
    return read_json(SHIPPED)


def edits_to(files: Iterable[str]) -> dict[str, str]:
    """The fingerprints of those that are edited or new, and of such models' files that they use."""
    edits, waiting = {}, list(files)
    while waiting:
        file = waiting.pop()
        text, meaning = shipped().get(file, " ").split(" ")
        # The text is compared first, so that no new Python can make an unedited file look edited.
        if file not in edits and text_digest(file) != text and fingerprint(file) != meaning:
            edits[file] = fingerprint(file)
            waiting += [used for used in _imported_by(file) if used.startswith(FOLLOWED)]
    return edits


@cache
def _imported_by(file: str) -> list[str]:
    modules = []
    for node in ast.walk(ast.parse((PACKAGE / file).read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [f"{node.module}", *(f"{node.module}.{a.name}" for a in node.names)]
    files = [name.removeprefix(f"{PACKAGE.name}.").replace(".", "/") + ".py" for name in modules]
    return [file for file in files if (PACKAGE / file).is_file()]


@cache
def package_fingerprint(*left_out: str) -> str:
    """Of all the code and templates, but for some of the package's folders."""
    paths = [*PACKAGE.rglob("[!.]*.py"), *PACKAGE.rglob("[!.]*.jinja")]
    files = [path.relative_to(PACKAGE) for path in paths]
    return digest({str(f): text_digest(str(f)) for f in files if f.parts[0] not in left_out})


if __name__ == "__main__":
    write_json(SHIPPED, {file: f"{text_digest(file)} {fingerprint(file)}" for file in shipped()})
