"""The files that a user's function reads, so that new weights or a changed module score again.

No plan can know them. So the job notes what was read, and later plans check the note.
"""

import ast
import logging
import os
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from speechsyntax.config.errors import some_of
from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import PACKAGE, SEEN_INPUTS
from speechsyntax.store.stage import S
from speechsyntax.store.steps import Step

log = logging.getLogger(__name__)
SOFTWARE = (
    sysconfig.get_path("stdlib"),
    str(PACKAGE),
    "/dev",
    "/etc",
    "/proc",
    "/sys",
    "/usr/share",
)
# Compiled libraries open these without Python's knowledge.
WEIGHTS = (".safetensors", ".onnx", ".h5", ".bin", ".pt", ".gguf")


class Watch:
    def __init__(self) -> None:
        self._started, self._modules = time.time_ns(), set(sys.modules)
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._is_on = False
        sys.addaudithook(self._heard)

    @contextmanager
    def on(self) -> Iterator[None]:
        self._is_on = True
        try:
            yield
        finally:
            self._is_on = False

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_on and event == "open" and not isinstance(arguments[0], int):
            path, _, flags = arguments
            opened = self._written if flags & (os.O_WRONLY | os.O_RDWR) else self._read
            opened.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 (links are kept)

    def files(self) -> list[str]:
        """Relative where they can be, so that moving the workspace scores nothing again."""
        imported = [sys.modules[name] for name in sys.modules.keys() - self._modules]
        sources = [getattr(module, "__dict__", {}).get("__file__") for module in imported]
        paths = [Path(own).absolute() for own in (*self._read, *sources) if isinstance(own, str)]
        read = set(filter(_is_users, paths))
        read |= {weights for path in read for weights in _weights_with(path)}
        kept, here = read - set(map(Path, self._written)), Path.cwd()
        return sorted(str(p.relative_to(here) if p.is_relative_to(here) else p) for p in kept)

    def note(self, step_folder: Path) -> None:
        files = self.files()
        log.info("it scores again when any of these changes: %s", some_of(files, 20))
        inputs = _identified(files)
        inputs.confirm(inputs.key)
        # One that was replaced meanwhile is not what gave these scores.
        is_sure = all(Path(file).stat().st_ctime_ns <= self._started for file in files)
        write_json(_note_of(step_folder), {"files": files, "key": inputs.key if is_sure else None})


def for_present_files(step: Step[S]) -> Step[S]:
    """The first of this step's keys that has not been used with other files."""
    while _note_of(step.folder).exists():
        note = read_json(_note_of(step.folder))
        if _identified(note["files"]).key == note["key"]:
            break
        step = step.corrected()
    return step


def _is_users(path: Path) -> bool:
    is_installed = {"site-packages", "dist-packages", "__pycache__"}.intersection(path.parts)
    return not is_installed and not any(map(path.is_relative_to, SOFTWARE)) and path.is_file()


def _weights_with(file: Path) -> Iterator[Path]:
    """Those beside a model's config.json, and those that a Python file names in a string."""
    named = list(file.parent.iterdir()) if file.name == "config.json" else []
    for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ():
        if isinstance(node, ast.Constant) and str(node.value).endswith(WEIGHTS):
            named += [Path(str(node.value)).absolute(), file.parent / str(node.value)]
    # os.path, unlike Path, takes any text, however long or odd.
    return (path for path in named if path.suffix in WEIGHTS and os.path.isfile(path))  # noqa: PTH113


def _note_of(step_folder: Path) -> Path:
    """Outside the folder, or removing that would bring an old key back for new files."""
    return SEEN_INPUTS / "scorers" / f"{step_folder.name}.json"


def _identified(files: list[str]) -> InputFiles:
    return InputFiles({file: [file] for file in files})
