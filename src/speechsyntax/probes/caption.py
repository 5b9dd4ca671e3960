"""The words that go with the probes' figure."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import some_of
from speechsyntax.features.shards import amount_of, hours_heard
from speechsyntax.figures.style import in_words, interval_note
from speechsyntax.probes.folds import CLIPS, SENTENCES, WORDS


def corpora_in_words(corpora: Mapping[str, str], splits: Sequence[Path]) -> str:
    heard = [
        f"{name}: {amount_of(hours_heard(split))} of {speech}"
        for (name, speech), split in zip(corpora.items(), splits, strict=True)
    ]
    return f"Ours were trained on {'; '.join(heard)}. " if heard else ""


def caption_of(table: pd.DataFrame, models: Sequence[str], heard: str) -> str:
    sentences = [
        "A probe is taught to pick the grammatical clip from a layer's mean state, and is tested "
        "on other pairs.",
        *_on_folds(table),
        "A ringed layer is above chance and leads both baselines, allowing for the number of "
        "layers and phenomena.",
        *models,
        f"{heard}Probed with {table.data.iloc[0]}. Bars: {interval_note(table)}",
    ]
    return " ".join(sentences)


def _on_folds(table: pd.DataFrame) -> Iterator[str]:
    shared = dict.fromkeys(" ".join(table.shared_words.dropna()).split())
    but = f" but {some_of([f'“{word}”' for word in shared], 8)}" if shared else ""
    sentences = {
        WORDS: f"those share no word with the ones that taught it{but}.",
        SENTENCES: "those share words with the ones that taught it, but no sentence.",
        CLIPS: "the sentences are not known, so those may be the same sentences in other clips.",
    }
    kinds = table[table.held_out.isin(sentences)].groupby("held_out").phenomenon.unique()
    for held_out, phenomena in kinds.items():
        where = in_words(", ".join(phenomena)) if len(kinds) > 1 else "every panel"
        yield f"In {where}, {sentences[str(held_out)]}"
