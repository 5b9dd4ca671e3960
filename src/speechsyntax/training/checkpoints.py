"""Checkpoints and resume state: written whole, verified when read, and never run as code."""

import io
import logging
import pickle
import zipfile
from pathlib import Path
from typing import Any

import torch

from speechsyntax.config.errors import BrokenFileError, UserError
from speechsyntax.io.files import FORMAT_VERSION, atomic, without_format

log = logging.getLogger(__name__)


def save_checkpoint(path: Path, content: dict[str, Any]) -> None:
    # Through memory, because torch reports a full disk as an opaque RuntimeError.
    buffer = io.BytesIO()
    torch.save({"format": FORMAT_VERSION, **content}, buffer)
    try:
        with atomic(path) as file:
            file.write(buffer.getbuffer())
    except OSError as error:
        raise UserError(
            f"{path}: cannot be written ({error.strerror}). Free some space and run again; "
            "training goes on from the last saved state."
        ) from error


def load_checkpoint(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():  # torch does not check the sums that it writes
                raise zipfile.BadZipFile
        stored = torch.load(path, map_location="cpu", weights_only=True)
    except (zipfile.BadZipFile, pickle.UnpicklingError, RuntimeError, EOFError) as error:
        cause = "is damaged, or is not a checkpoint. Restore it, or remove its folder to retrain."
        raise BrokenFileError(path, cause) from error
    return without_format(stored, path)


class ResumeState:
    """The two latest states of one run."""

    def __init__(self, folder: Path) -> None:
        self.latest, self.previous = folder / "state.pt", folder / "state-previous.pt"

    def save(self, state: dict[str, Any]) -> None:
        if self.latest.exists():
            self.latest.replace(self.previous)
        save_checkpoint(self.latest, state)

    def load(self) -> dict[str, Any] | None:
        for killed_while_writing in self.latest.parent.glob(".*.partial"):
            killed_while_writing.unlink()
        saved = [path for path in (self.latest, self.previous) if path.exists()]
        for path in saved:
            try:
                state = load_checkpoint(path)
            except BrokenFileError:
                if path == saved[-1]:
                    raise
                log.warning("%s is damaged; trying the state before it", path)
                continue
            if path != saved[0]:
                self.latest.unlink()  # or the next save would put it over the good one
            return state
        return None

    def discard(self) -> None:
        self.latest.unlink(missing_ok=True)
        self.previous.unlink(missing_ok=True)
