"""Writes tokens.npz and takes.csv. `refusal` is what planning found wrong with twins.path."""

from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.store.input_files import Files, root_of
from speechsyntax.store.job import job
from speechsyntax.store.listing import find_files
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.takes import cut_takes


@job
def main(
    source: Path | None, lexicon: Lexicon, refusal: str | None, files: Files, out: Path
) -> None:
    if refusal:
        raise UserError(refusal)
    root = source / "data" if source else root_of(files)
    cut_takes(root, find_files(root, (".wav",)) if source else list(files), lexicon, out)
