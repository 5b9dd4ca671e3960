"""The segment table, after which nothing knows the corpus's format, and its account of hours."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.recordings import NO_MEDIA, PASSED_OVER, Recording, Segment
from speechsyntax.io.files import read_json, write_json

COLUMNS = {"recording": str, "subcorpus": str} | {
    field.name: field.type for field in fields(Segment)
}
BROKEN, PAST_END = "broken file", "past the end of the media"
MISSING_MEDIA = (
    "its recording is missing, or several files fit the name that it gives and its own. Put the "
    "audio beside it, mend its link, or give the corpus's `media` folder"
)
Problems = dict[str, str]  # what is wrong with each broken recording
TABLE_COLUMNS = [
    "corpus", "subcorpus", "role", "status", "reason", "utterances", "hours", "overlapping_child",
    "paper_utterances", "paper_hours", "files",
]  # fmt: skip


def segment_table(corpus: Corpus, recordings: list[Recording]) -> tuple[pd.DataFrame, Problems]:
    rows, problems, kind = [], {}, FORMATS[corpus.kind]
    for recording in recordings:
        try:
            segments = kind.segments(corpus, recording)
        except BrokenFileError as error:
            problems[recording.name] = error.cause
            segments = [Segment(reason=BROKEN)]
        for segment in segments:
            if segment.reason == NO_MEDIA and kind.needs_its_media:
                problems[recording.name], segment.reason = MISSING_MEDIA, BROKEN
        subcorpus = subcorpus_of(recording.name)
        rows += [(recording.name, subcorpus, *vars(segment).values()) for segment in segments]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS), problems


def subcorpus_of(name: str) -> str:
    """The top folder; under a CHILDES collection such as Eng-NA, the folder below it too."""
    folders = name.split("/")[:-1]
    depth = 2 if folders and re.fullmatch(r"Eng-\w+", folders[0], re.IGNORECASE) else 1
    return "/".join(folders[:depth]) or "."


def save_segments(folder: Path, table: pd.DataFrame, problems: Problems) -> None:
    table.to_parquet(folder / "segments.parquet", index=False)
    write_json(folder / "problems.json", {"problems": problems})


def load_segments(folder: Path) -> tuple[pd.DataFrame, Problems]:
    problems = read_json(folder / "problems.json")["problems"]
    return pd.read_parquet(folder / "segments.parquet"), problems


def tally(segments: pd.DataFrame) -> pd.DataFrame:
    counted = segments.assign(
        # A row without a role is a span that holds no speech, or a transcript without any.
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
        unit = rows.reason.map(lambda reason: "spans" if reason == PASSED_OVER else "transcripts")
        rows.loc[rows.role == "", "reason"] += " (" + rows.rows.astype(str) + " " + unit + ")"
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
    table = table.assign(hours=table.ms / 3.6e6)[TABLE_COLUMNS]
    return table.astype(dict.fromkeys(("paper_utterances", "paper_hours", "files"), "Int64"))


def _files_left_out(counted: Mapping[str, int]) -> pd.DataFrame:
    rows = [(reason, count) for reason, count in sorted(counted.items()) if reason]
    table = pd.DataFrame(rows, columns=["reason", "files"])
    return table.assign(status="dropped", utterances=0, ms=0, overlapping_child=0)
