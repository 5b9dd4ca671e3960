"""Writes the model's own files: fetched by its name, or copied from the user's."""

from pathlib import Path

from speechsyntax.sources.pretrained import copy_model, model_files
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    files: Files,
    out: Path,
    voice: str | None = None,
    encoder: str | None = None,
    whole: str | None = None,
) -> None:
    given = {name: Path(path) for name, (path,) in files.items()}
    copy_model(given or model_files(voice, encoder, whole), out)
