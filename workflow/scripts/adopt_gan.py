"""Copies the files of the training in `origin`. Whatever is forced, it is not trained again."""

import shutil
from pathlib import Path

from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(origin: str, files: Files, out: Path) -> None:
    for name, (path,) in files.items():
        shutil.copyfile(path, out / name)
