"""The identity of a class's code: its own text, and that of our modules that it imports."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from speechsyntax.io.files import digest, file_digest
from speechsyntax.store.layout import PACKAGE


def class_digest(kind: type) -> str:
    """Only the imports inside the class count. A module's templates count with the module."""
    maker = next(own for own in kind.__mro__ if "make" in vars(own))  # it may be inherited
    source, hashes = "".join(map(inspect.getsource, dict.fromkeys([kind, maker]))), {}
    waiting = list(_imported_by(source))
    while waiting:
        file = waiting.pop()
        if (name := str(file.relative_to(PACKAGE))) not in hashes:
            hashes[name] = file_digest(file)
            if file.suffix == ".py":
                waiting += _imported_by(file.read_text(encoding="utf-8"))
                waiting += file.parent.glob("templates/[!.]*.jinja")
    return digest([source, hashes])


@cache
def _imported_by(source: str) -> list[Path]:
    files: list[Path] = []
    for module in _modules_in(source):
        package, *parts = module.split(".")
        for depth in range(1, len(parts) + 1) if package == PACKAGE.name else ():
            path = PACKAGE.joinpath(*parts[:depth])
            files += filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
    return files


def _modules_in(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
