"""Any folder of audio files, cut into pieces of equal length."""

from pathlib import Path

from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import (
    AUDIO_SUFFIXES,
    DUPLICATE,
    Inventory,
    name_of,
    one_of_each,
)
from speechsyntax.corpora.recordings import Format, Recording, Segment, Survey


def survey(corpus: Corpus, root: Path) -> Survey:
    found = Inventory(root, AUDIO_SUFFIXES, corpus.exclude)
    files = one_of_each(found.files)
    found.keep_only(files, DUPLICATE)
    return Survey([Recording(name_of(f), (f"{root}/{f}",)) for f in files], found.fates())


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    return [Segment(role="Speaker", piece_ms=round(1000 * corpus.piece_seconds))]


FORMAT = Format(survey, segments, "audio files", "supplied audio", settings=("piece_seconds",))
