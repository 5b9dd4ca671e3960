"""The segment table, after which nothing knows what kind of corpus it was."""

import re
from dataclasses import fields
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.recordings import NO_MEDIA, Recording, Segment
from speechsyntax.io.files import read_json, write_json

COLUMNS = {"recording": str, "subcorpus": str} | {
    field.name: field.type for field in fields(Segment)
}
BROKEN = "broken file"
MISSING_MEDIA = (
    "its recording is missing, or several files fit the name that it gives and its own. Put the "
    "audio beside it, mend its link, or give the corpus's `media` folder"
)
Problems = dict[str, str]  # what is wrong with each broken recording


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
