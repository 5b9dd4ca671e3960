"""A plain table: file, start, end (or duration) and speaker, in seconds."""

from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.addressees import are_addressees
from speechsyntax.corpora.annotations.spans import STRAY, Reader, Span, check_unit, times_in_ms
from speechsyntax.io.tables import read_table, refuse_rows

NEEDED = ("file", "start", "end", "speaker")
OF_A_DIARISER = ("uid", "start", "duration", "label")  # the Voice Type Classifier's
ENDINGS = ("", "_s", "_sec", "_seconds", "_time", "_time_s")  # as in "Start (s)"
OTHER_NAMES = {
    "file": ["filename", "recording"],
    "start": [name + ending for name in ("start", "onset", "begin") for ending in ENDINGS],
    "end": [name + ending for name in ("end", "offset", "stop") for ending in ENDINGS],
    "duration": [f"duration{ending}" for ending in ENDINGS],
    "text": ["transcription"],
    "addressee": ["addressees", "addressee_code", "xds"],
}


def read(path: Path) -> list[Span]:
    # Any three will do, so that one misnamed column does not make it pass for another table.
    headers = [[name for name in NEEDED if name != lacking] for lacking in NEEDED]
    table = read_table(path, *headers, NEEDED, OF_A_DIARISER, other_names=OTHER_NAMES)
    if set(OF_A_DIARISER) <= set(table):
        table = table.assign(file=table.get("file", table.uid))
        table = table.assign(speaker=table.get("speaker", table.label))
    ending = "duration" if "duration" in table and "end" not in table else "end"
    if lacking := [name for name in ("file", "start", ending, "speaker") if name not in table]:
        raise BrokenFileError(path, f"lacks the column {lacking[0]}. It needs {', '.join(NEEDED)}")
    _refuse_other_rows(path, table)
    starts, ends = times_in_ms(path, table[["start", ending]], 1000)
    if ending == "duration":
        ends = [start + length for start, length in zip(starts, ends, strict=True)]
    rest = table.reindex(columns=["speaker", "text", "addressee"], fill_value="")
    spans = list(map(Span, table.file, starts, ends, rest.speaker, rest.text, rest.addressee))
    check_unit(path, spans, "seconds", 1000)
    return spans + _stray_addressees(table)


def _refuse_other_rows(path: Path, table: pd.DataFrame) -> None:
    refuse_rows(path, table.file == "", "the file is not named. Fill it in.")
    is_unlabelled = table.speaker == ""
    refuse_rows(
        path,
        is_unlabelled & ~table.file.duplicated(keep=False) & (not is_unlabelled.all()),
        "it has no speaker, and no other row names its file. If it is a total or a note, remove "
        "this row.",
    )


def _stray_addressees(table: pd.DataFrame) -> list[Span]:
    """A span for each column that may give the addressee under another name."""
    unread = [] if "addressee" in table else table.columns.difference([*NEEDED, "text"])
    return [
        Span(table.file.iloc[0], None, None, column, addressee=STRAY, is_dependent=True)
        for column in unread
        if "address" in column or are_addressees(table[column].unique())
    ]


READER = Reader((".csv", ".tsv", ".xlsx"), read)
