"""Writes items.npy, and tokens.csv with what became of each token."""

from speechsyntax.config.schema import Items
from pathlib import Path
from speechsyntax.gan.items import build_items
from speechsyntax.gan.items import fate_table
from speechsyntax.store.job import job
from speechsyntax.stimuli.words.tokens import load_tokens
import numpy as np
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import write_table


@job
def main(tokens: Path, items: Items, seed: int, out: Path) -> None:
    audio, _, fates = build_items(load_tokens(tokens / "tokens.npz"), items, seed)
    np.save(out / "items.npy", audio)
    fates.update(map(tuple, read_json(tokens / "dropped.json")["dropped"]))
    write_table(fate_table(fates), out / "tokens.csv")
