"""Writes tokens.npz, and dropped.json with the reason for each that is left out."""

from pathlib import Path

from speechsyntax.io.files import write_json
from speechsyntax.stimuli.words.tokens import read_tokens, save_tokens
from speechsyntax.stimuli.words.word_files import find_word_files
from speechsyntax.store.input_files import Files, root_of
from speechsyntax.store.job import job


@job
def main(source: Path | None, words: tuple[str, ...], files: Files, out: Path) -> None:
    root = source / "data" if source else root_of(files)
    names = find_word_files(root, words).files if source else list(files)
    tokens, dropped = read_tokens(root, names, words)
    save_tokens(out / "tokens.npz", tokens)
    write_json(out / "dropped.json", {"dropped": list(dropped.elements())})
