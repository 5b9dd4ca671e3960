"""A plain table: file, start, end and speaker, in seconds."""

from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import Reader, Span, check_unit, times_in_ms
from speechsyntax.io.tables import read_table, refuse_rows

NEEDED = ("file", "start", "end", "speaker")
ENDINGS = ("", "_s", "_sec", "_seconds", "_time")  # as in "Start (s)"
OTHER_NAMES = {
    "file": ["filename", "recording"],
    "start": [name + ending for name in ("start", "onset", "begin") for ending in ENDINGS],
    "end": [name + ending for name in ("end", "offset", "stop") for ending in ENDINGS],
    "text": ["transcription"],
}


def read(path: Path) -> list[Span]:
    # Any three will do, so that one misnamed column does not make it pass for another table.
    headers = [[name for name in NEEDED if name != lacking] for lacking in NEEDED]
    table = read_table(path, *headers, other_names=OTHER_NAMES)
    if lacking := [name for name in NEEDED if name not in table]:
        raise BrokenFileError(path, f"lacks the column {lacking[0]}. It needs {', '.join(NEEDED)}")
    refuse_rows(path, table.file == "", "the file is not named. Fill it in.")
    starts, ends = times_in_ms(path, table[["start", "end"]], 1000)
    rest = table.reindex(columns=["speaker", "text", "addressee"], fill_value="")
    spans = list(map(Span, table.file, starts, ends, rest.speaker, rest.text, rest.addressee))
    check_unit(path, spans, "seconds", 1000)
    return spans


READER = Reader((".csv", ".tsv", ".xlsx"), read)
