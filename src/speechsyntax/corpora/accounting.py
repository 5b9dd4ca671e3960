"""Utterances and hours, kept and dropped."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

COLUMNS = [
    "corpus", "subcorpus", "role", "status", "reason", "utterances", "hours", "overlapping_child",
    "paper_utterances", "paper_hours", "files",
]  # fmt: skip


def tally(segments: pd.DataFrame) -> pd.DataFrame:
    counted = segments.assign(
        # A row without a role stands for a whole transcript that gave no utterance.
        utterances=(segments.role != "").astype(int),
        ms=(segments.end_ms - segments.start_ms).clip(lower=0),
        overlapping_child=segments.overlaps_child.astype(int),
        rows=1,
    )
    groups = counted.groupby(["subcorpus", "role", "reason"], as_index=False)
    return groups[["utterances", "ms", "overlapping_child", "rows"]].sum()


def corpora_table(
    splits: Mapping[str, Path],
    in_paper: Mapping[str, tuple[int, int]],
    files: Mapping[str, Mapping[str, int]],
) -> pd.DataFrame:
    """A row for each sub-corpus, role and reason; for the files left out; and for the totals.

    `in_paper` has the utterances and hours of the paper's corpus, where there is one.
    `files` counts a corpus's files by the reason for leaving them out; "" stands for none.
    """
    parts = []
    for name, folder in splits.items():
        rows = pd.read_parquet(folder / "accounting.parquet")
        rows["status"] = rows.reason.map(lambda reason: "dropped" if reason else "kept")
        whole = rows.role == ""
        rows.loc[whole, "reason"] += rows.rows[whole].map(" ({} transcripts)".format).astype(str)
        totals = rows.groupby("status")[["utterances", "ms", "overlapping_child"]].sum()
        totals = totals.reindex(["kept", "dropped"], fill_value=0)
        paper = in_paper.get(name, (None, None))
        totals = totals.assign(paper_utterances=[paper[0], None], paper_hours=[paper[1], None])
        totals = totals.assign(status=["total kept", "total dropped"])
        counted = files[name]
        left_out = _files_left_out(counted)
        totals["files"] = [counted.get("", 0), left_out.files.sum()] if counted else None
        parts += [part.assign(corpus=name) for part in (rows, left_out, totals) if len(part)]
    table = pd.concat(parts, ignore_index=True)
    table = table.assign(hours=table.ms / 3.6e6)[COLUMNS]
    return table.astype(dict.fromkeys(("paper_utterances", "paper_hours", "files"), "Int64"))


def _files_left_out(counted: Mapping[str, int]) -> pd.DataFrame:
    rows = [(reason, count) for reason, count in sorted(counted.items()) if reason]
    table = pd.DataFrame(rows, columns=["reason", "files"])
    return table.assign(status="dropped", utterances=0, ms=0, overlapping_child=0)
