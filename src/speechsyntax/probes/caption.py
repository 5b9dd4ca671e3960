"""The words that go with the probes' figure."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.evaluation.plots.style import in_words, interval_note
from speechsyntax.features.shards import amount_of, hours_heard
from speechsyntax.probes.folds import SENTENCES


def corpora_in_words(corpora: Mapping[str, str], splits: Sequence[Path]) -> str:
    heard = [
        f"{name}: {amount_of(hours_heard(split))} of {speech}"
        for (name, speech), split in zip(corpora.items(), splits, strict=True)
    ]
    return f"Ours were trained on {'; '.join(heard)}. " if heard else ""


def caption_of(table: pd.DataFrame, models: Sequence[str], heard: str) -> str:
    weaker = table.phenomenon[table.held_out == SENTENCES].unique()
    return (
        "A probe is taught to pick the grammatical clip from a layer's mean state, and is tested "
        "on pairs that share no sentence or content word with those that taught it. "
        + (f"In {in_words(', '.join(weaker))}, they do share words. " if len(weaker) else "")
        + "A ringed layer is above chance and leads both baselines, allowing for the number of "
        f"layers and phenomena. {' '.join(models)} {heard}Probed with {table.data.iloc[0]}. "
        f"Bars: {interval_note(table)}"
    )
