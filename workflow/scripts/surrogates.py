"""Writes outputs.parquet, and the WAVs that it lists."""

from pathlib import Path

from speechsyntax.config.schema import Items
from speechsyntax.gan.items import token_pools
from speechsyntax.gan.listening.surrogates import WordLengths, write_surrogates
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.job import job


@job
def main(tokens: Path, sweep: Path, items: Items, out: Path) -> None:
    heard, _ = token_pools(load_tokens(tokens / "tokens.npz"), items)
    lengths = WordLengths.of([token.audio for token in pool] for pool in heard.values())
    write_surrogates(sweep, lengths, out)
