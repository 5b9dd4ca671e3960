"""RTTM, which diarisers write: a line for each span, with its onset and its duration."""

import re
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.corpora.annotations.spans import Reader, Span, check_unit, milliseconds
from speechsyntax.io.tables import read_text

EXAMPLE = "SPEAKER day1 1 12.30 1.25 <NA> <NA> FEM <NA> <NA>"
# The recording's name may hold spaces, so the fields are found by their shape.
SPEAKER_LINE = re.compile(
    r"SPEAKER (?P<recording>\S.{0,500}?) \S+ (?P<onset>[\d.e+-]+) (?P<duration>[\d.e+-]+)"
    r" (?:[^\d ]\S* ){2}(?P<label>\S+)(?: \S+){0,2}",
    re.IGNORECASE,
)
OTHER_LINE = re.compile(
    r"$|;;|#|(?:SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU"
    r"|CB|A/P)\s"
)


def read(path: Path) -> list[Span]:
    spans = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if not OTHER_LINE.match(line):
            try:
                spans.append(_span(line))
            except ValueError as error:
                cause = f"line {number} is not RTTM. It should look like: {EXAMPLE}"
                raise BrokenFileError(path, cause) from error
    check_unit(path, spans, "seconds", 1000)
    return spans


def _span(line: str) -> Span:
    if not (fields := SPEAKER_LINE.fullmatch(" ".join(line.split()))):
        raise ValueError(line)
    onset, duration = float(fields["onset"]), float(fields["duration"])
    times = milliseconds(onset, 1000), milliseconds(onset + duration, 1000)
    return Span(fields["recording"], *times, fields["label"])


READER = Reader((".rttm",), read)
