"""Copies the files of the training in `origin`. Whatever is forced, it is not trained again."""

from speechsyntax.store.input_files import Files
from pathlib import Path
from speechsyntax.store.job import job
import shutil


@job
def main(origin: str, files: Files, out: Path) -> None:
    for name, (path,) in files.items():
        shutil.copyfile(path, out / name)
