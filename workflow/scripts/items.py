"""Writes items.npy, and tokens.csv with what became of each token."""

from pathlib import Path

import numpy as np

from speechsyntax.config.schema import Items
from speechsyntax.gan.items import build_items, fate_table
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.job import job


@job
def main(tokens: Path, items: Items, seed: int, out: Path) -> None:
    audio, _, fates = build_items(load_tokens(tokens / "tokens.npz"), items, seed)
    np.save(out / "items.npy", audio)
    fates.update(map(tuple, read_json(tokens / "dropped.json")["dropped"]))
    write_table(fate_table(fates), out / "tokens.csv")
