"""Joining a corpus's shards: broken files, exclusions, the split, and the accounting."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.corpora.inventory import check_exclusions, is_excluded
from speechsyntax.corpora.recordings import TWICE, UNKNOWN_LABEL
from speechsyntax.corpora.segments import BROKEN, load_segments, tally
from speechsyntax.features.normalise import moments
from speechsyntax.features.shards import INDEX, Shard, Utterances
from speechsyntax.io.files import stable_fraction, write_json

log = logging.getLogger(__name__)
BEYOND_HOURS = "beyond the hours asked for"


def split_corpus(
    name: str,
    shards: list[Path],
    exclude: Sequence[str],
    validation_share: float,
    folder: Path,
    hours: float | None = None,
) -> None:
    table = _joined(name, shards, exclude)
    kept = _in_drawn_order(table[table.reason == ""])
    if len(kept) < 2:
        raise UserError(_nothing_kept(name, tally(table)))
    if unknown := sorted(table.role[table.reason == UNKNOWN_LABEL].unique()):
        log.warning(
            "These tiers or labels are unknown, and left out: %s. To keep one, give it a role in "
            "corpora.%s.speakers.",
            some_of(unknown, 20),
            name,
        )
    held_out = min(max(1, int((kept.draw < validation_share).sum())), len(kept) - 1)
    validation, train = kept[:held_out], kept[held_out:]
    if hours:
        heard = _count_within(name, train, hours)
        table.loc[train.index[heard:], "reason"] = BEYOND_HOURS
        train = train[:heard]

    index = _index_of(train)
    mean, std = moments(Utterances([Shard(shard) for shard in shards], index))
    np.save(folder / "validation.npy", _index_of(validation))
    np.save(folder / "train.npy", index)
    tally(table).to_parquet(folder / "accounting.parquet")
    summary = {
        "shards": [os.path.relpath(shard, folder) for shard in shards],
        "utterances": len(train) + len(validation),
        "hours": float(_hours_of(train).sum() + _hours_of(validation).sum()),
        "mean": mean.tolist(),
        "std": std.tolist(),
    }
    if hours:
        summary["subset_hours"] = float(_hours_of(train).sum())
    write_json(folder / "split.json", summary)


def _joined(name: str, shards: list[Path], exclude: Sequence[str]) -> pd.DataFrame:
    tables, problems = zip(*map(load_segments, shards), strict=True)
    broken = {file: cause for of_shard in problems for file, cause in of_shard.items()}
    _refuse_broken(name, {f: cause for f, cause in broken.items() if not is_excluded(f, exclude)})
    table = pd.concat([rows.assign(shard=n) for n, rows in enumerate(tables)], ignore_index=True)
    names = table.recording.unique().tolist()
    check_exclusions(name, exclude, names)
    left_out = table.recording.isin([file for file in names if is_excluded(file, exclude)])
    table.loc[left_out & table.reason.isin(["", BROKEN]), "reason"] = "excluded"
    return table


def _in_drawn_order(kept: pd.DataFrame) -> pd.DataFrame:
    """An utterance's side, and its place in the order, depend on its own name and span alone."""
    spans = zip(kept.recording, kept.start_ms, kept.end_ms, strict=True)
    draws = [stable_fraction(f"{recording}:{start}:{end}") for recording, start, end in spans]
    return kept.assign(draw=draws).sort_values("draw", kind="stable")


def _count_within(name: str, train: pd.DataFrame, hours: float) -> int:
    """How many first utterances come nearest to so many hours. So the subsets are nested."""
    running = _hours_of(train).cumsum().to_numpy()
    if hours > running[-1] * (1 + 1e-9):
        raise UserError(
            f"corpora.{name}.hours: asks for {hours:g} h, but the corpus has {running[-1]:.5g} h "
            "to train on, besides its validation set. Ask for less, or write `all`."
        )
    nearest = int(np.abs(running - hours).argmin())
    if abs(running[nearest] - hours) > hours / 2:
        raise UserError(
            f"corpora.{name}.hours: {hours:g} h is {3600 * hours:.2g} s, too little to be made of "
            "whole utterances. Ask for more."
        )
    return nearest + 1


def _hours_of(utterances: pd.DataFrame) -> pd.Series:
    return (utterances.end_ms - utterances.start_ms) / 3.6e6


def _index_of(utterances: pd.DataFrame) -> np.ndarray:
    return np.array(utterances[["shard", "offset", "frames"]].to_records(index=False), INDEX)


def _refuse_broken(name: str, problems: dict[str, str]) -> None:
    if problems:
        causes = "".join(f"\n  {file}: {cause}" for file, cause in sorted(problems.items()))
        # Excluding a recording that is annotated twice would lose its speech for no reason.
        to_exclude = sorted(file for file, cause in problems.items() if TWICE not in cause)
        way_out = (
            f"\nReplace them, or add them to corpora.{name}.exclude; the work done so far is kept:"
            f"\n  exclude: {json.dumps(to_exclude, ensure_ascii=False)}"
        )
        found = f"Corpus '{name}' has {len(problems)} broken recording(s):{causes}"
        raise UserError(found + way_out if to_exclude else found)


def _nothing_kept(name: str, accounting: pd.DataFrame) -> str:
    counts = accounting.groupby("reason").utterances.sum().rename({"": "kept"})
    listed = ", ".join(f"{reason}: {count:,}" for reason, count in counts.items())
    return (
        f"Corpus '{name}' keeps fewer than two utterances ({listed}). Check its path, and for "
        "transcripts its media folder and roles; `speechsyntax segments PATH` shows what is kept."
    )
