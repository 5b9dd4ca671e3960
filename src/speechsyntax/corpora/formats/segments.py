"""Recordings with annotation files. Their readers are slow to load, so are imported late."""

from pathlib import Path

from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.recordings import Format, Recording, Segment, Survey


def survey(corpus: Corpus, root: Path) -> Survey:
    from speechsyntax.corpora.annotations.corpus import survey

    return survey(corpus, root)


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    from speechsyntax.corpora.annotations.corpus import segments

    return segments(corpus, recording)


FORMAT = Format(
    survey,
    segments,
    "annotation files (ELAN, TextGrid, RTTM, or a table of file,start,end,speaker in seconds)",
    "annotated recordings",
    settings=("media", "trimming", "speakers", "addressees", "pauses"),
    annotated=True,
    needs_its_media=True,
)
