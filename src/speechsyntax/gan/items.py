"""Training items: one or two tokens laid in digital silence."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE, Items
from speechsyntax.io.files import stable_fraction
from speechsyntax.stimuli.words.tokens import Token

MAX_ITEM_BYTES = 8e9


def item_classes(settings: Items) -> list[tuple[str, ...]]:
    pairs = permutations(settings.words, 2) if settings.pairs else ()
    heard = [pair for pair in pairs if set(pair) != set(settings.withheld)]
    return [*((word,) for word in settings.words), *heard]


def build_items(
    tokens: list[Token], settings: Items, seed: int
) -> tuple[np.ndarray, list[list[Token]], Counter[tuple[str, str]]]:
    """The items, the tokens in each, and the fate of every token by word."""
    pools, fates = token_pools(tokens, settings)
    counts = {c: settings.items_per_class or len(pools[c[0]]) for c in item_classes(settings)}
    total = sum(counts.values())
    if total * settings.samples * 4 > MAX_ITEM_BYTES:
        raise UserError(f"{total:,} training items would pass 8 GB. Lower items_per_class.")

    random = np.random.default_rng(seed)
    items = np.zeros((total, settings.samples), np.float32)
    contents: list[list[Token]] = []
    for words, count in counts.items():
        slot = settings.samples // len(words)
        orders = [np.resize(random.permutation(len(pools[word])), count) for word in words]
        for choice in zip(*orders, strict=True):
            chosen = [pools[word][index] for word, index in zip(words, choice, strict=True)]
            for position, token in enumerate(chosen):
                room = slot - len(token.audio) if settings.placement == "random" else 0
                start = position * slot + random.integers(room + 1)
                items[len(contents), start : start + len(token.audio)] = token.audio
            contents.append(chosen)

    used = Counter(word for word, _ in {(t.word, t.source) for item in contents for t in item})
    for word in settings.words:
        fates[word, "used"] = used[word]
        fates[word, "not needed"] -= used[word]
    return items, contents, +fates


def token_pools(
    tokens: list[Token], settings: Items
) -> tuple[dict[str, list[Token]], Counter[tuple[str, str]]]:
    """For each word, the tokens that its items are drawn from."""
    slot = settings.samples // (2 if settings.pairs else 1)
    pools, fates = {}, Counter[tuple[str, str]]()
    for word in settings.words:
        spoken = [token for token in tokens if token.word == word]
        fitting = [token for token in spoken if len(token.audio) <= slot]
        if not fitting:
            raise UserError(
                f"No recording of '{word}' fits its slot of {slot / SAMPLE_RATE:.3f} s, and words "
                "are never cut. Use shorter recordings, another word, or 32768 samples."
            )
        fates[word, "too long for its slot"] = len(spoken) - len(fitting)
        fates[word, "not needed"] = len(fitting)
        # Chosen by a hash of the name, so that nobody picks them.
        fitting.sort(key=lambda token: stable_fraction(token.source))
        pools[word] = fitting[: settings.recordings_per_word]
    return pools, fates


def fate_table(fates: Counter[tuple[str, str]]) -> pd.DataFrame:
    rows = [(word, fate, count) for (word, fate), count in sorted(fates.items())]
    return pd.DataFrame(rows, columns=["word", "fate", "tokens"])
