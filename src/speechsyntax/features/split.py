"""Joining a corpus's shards: broken files, exclusions, the split, and the accounting."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.corpora.accounting import tally
from speechsyntax.corpora.inventory import check_exclusions, is_excluded
from speechsyntax.corpora.segments import load_segments
from speechsyntax.features.normalise import moments
from speechsyntax.features.shards import INDEX, Shard, Utterances
from speechsyntax.io.files import read_json, stable_fraction, write_json
from speechsyntax.settings.errors import UserError


def split_corpus(
    name: str, shards: list[Path], exclude: Sequence[str], validation_share: float, folder: Path
) -> None:
    def excluded(recording: str) -> bool:
        return is_excluded(recording, exclude)

    problems = {k: v for s in shards for k, v in read_json(s / "problems.json")["problems"].items()}
    _refuse_broken(name, {file: cause for file, cause in problems.items() if not excluded(file)})

    indexes, draws, tallies, names = [], [], [], []
    for number, shard in enumerate(shards):
        table, _ = load_segments(shard)
        own = table.recording.unique().tolist()
        names += own
        left_out = table.recording.isin(list(filter(excluded, own)))
        table.loc[left_out & table.reason.isin(["", "broken file"]), "reason"] = "excluded"
        tallies.append(tally(table))
        kept = table[table.reason == ""]
        index = np.zeros(len(kept), INDEX)
        index["shard"], index["offset"], index["frames"] = number, kept.offset, kept.frames
        indexes.append(index)
        spans = zip(kept.recording.tolist(), kept.start_ms, kept.end_ms, strict=True)
        draws.append(np.array([stable_fraction(f"{r}:{start}:{end}") for r, start, end in spans]))
    check_exclusions(name, exclude, names)
    accounting = pd.concat(tallies).groupby(["subcorpus", "role", "reason"], as_index=False).sum()

    # An utterance's side, and its place in the order, depend on its own name and span alone.
    draw = np.concatenate(draws)
    index = np.concatenate(indexes)[np.argsort(draw, kind="stable")]
    if len(index) < 2:
        raise UserError(_nothing_kept(name, accounting))
    held_out = min(max(1, int((draw < validation_share).sum())), len(index) - 1)
    mean, std = moments(Utterances([Shard(shard) for shard in shards], index[held_out:]))
    np.save(folder / "validation.npy", index[:held_out])
    np.save(folder / "train.npy", index[held_out:])
    accounting.to_parquet(folder / "accounting.parquet")
    summary = {
        "shards": [os.path.relpath(shard, folder) for shard in shards],
        "utterances": len(index),
        "hours": float(accounting[accounting.reason == ""].ms.sum() / 3.6e6),
        "mean": mean.tolist(),
        "std": std.tolist(),
    }
    write_json(folder / "split.json", summary)


def _refuse_broken(name: str, problems: dict[str, str]) -> None:
    if problems:
        causes = "".join(f"\n  {file}: {cause}" for file, cause in sorted(problems.items()))
        raise UserError(
            f"Corpus '{name}' has {len(problems)} broken recording(s):{causes}\n"
            f"Replace them, or add them to corpora.{name}.exclude; the work done so far is kept:\n"
            f"  exclude: {json.dumps(sorted(problems), ensure_ascii=False)}"
        )


def _nothing_kept(name: str, accounting: pd.DataFrame) -> str:
    counts = accounting.groupby("reason").utterances.sum().rename({"": "kept"})
    listed = ", ".join(f"{reason}: {count:,}" for reason, count in counts.items())
    return (
        f"Corpus '{name}' keeps fewer than two utterances ({listed}). Check its path, and for "
        "transcripts its media folder and roles; `speechsyntax segments PATH` shows what is kept."
    )
