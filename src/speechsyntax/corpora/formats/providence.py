"""Providence as BabySLM publishes it: a file for each utterance, named by its speaker and span."""

import re
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import Inventory, name_of
from speechsyntax.corpora.recordings import UNKNOWN_LABEL, Format, Recording, Segment, Survey
from speechsyntax.corpora.roles import roles_of, wanted_labels
from speechsyntax.corpora.trimming import first_that_applies, span_faults
from speechsyntax.sources.addresses import providence_archive

# As in Alex_MOT/Alex_010427_05_09_2002_MOT_1200_2950.wav
CLIP = re.compile(r".*_(?P<speaker>[^_/]+)_(?P<start>\d{1,9})_(?P<end>\d{1,9})\.wav", re.IGNORECASE)


def survey(corpus: Corpus, root: Path) -> Survey:
    """`root` may be the folder `audio`, or one above it."""
    found = Inventory(root, (".wav",), corpus.exclude)
    files = {name_of("/".join(file.split("/")[-2:])): file for file in found.files}
    if len(files) < len(found.files):
        raise UserError(f"{root}: holds two copies of Providence. Point the path at one of them.")
    recordings = sorted(Recording(name, (f"{root}/{file}",)) for name, file in files.items())
    return Survey(recordings, found.fates())


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    if not (named := CLIP.fullmatch(recording.name)):
        return [Segment(role="Unidentified", reason="not named as Providence's clips are")]
    speaker, length = named["speaker"], int(named["end"]) - int(named["start"])
    roles = roles_of([speaker], corpus)
    reasons = {
        UNKNOWN_LABEL: not roles[speaker],
        "role not kept": not wanted_labels(roles, corpus.trimming),
        **span_faults(0, length, corpus.trimming),
    }
    segment = Segment(0, length, speaker, roles[speaker] or speaker, first_that_applies(reasons))
    # The whole file is the utterance, though it may be a little shorter than its name says.
    segment.piece_ms = round(1000 * corpus.trimming.max_seconds)
    return [segment]


FORMAT = Format(
    survey,
    segments,
    "audio files",
    "child-directed speech (Providence)",
    speech="child-directed",
    settings=("trimming", "speakers"),
    published_name=CLIP,
    archives=lambda corpus: {"providence": providence_archive()},
)
