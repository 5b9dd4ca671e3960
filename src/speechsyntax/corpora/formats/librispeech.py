"""LibriSpeech: a file for each utterance, as subset/speaker/chapter/file."""

import re
from collections import defaultdict
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import Inventory
from speechsyntax.corpora.recordings import Format, Recording, Segment, Survey
from speechsyntax.sources.addresses import TRAINING_SUBSETS, Archive, librispeech_archive
from speechsyntax.store.listing import printable

PIECE_MS = 60_000  # above its longest utterance, so none is cut


def survey(corpus: Corpus, root: Path) -> Survey:
    """`root` may be a subset, the folder of subsets, or a folder above that."""
    found = Inventory(root, (".flac",), corpus.exclude)
    subsets: dict[str, dict[str, str]] = defaultdict(dict)
    above = root.resolve().parts
    for file in found.files:
        parts = (*above, *file.split("/"))[-4:]  # subset/speaker/chapter/file
        subsets[parts[0]][file] = printable("/".join(parts))
    wanted = corpus.subsets or [s for s in subsets if s.startswith("train")] or list(subsets)
    if missing := [subset for subset in wanted if subset not in subsets]:
        raise UserError(
            f"{root}: lacks the subset {', '.join(missing)} (it has "
            f"{', '.join(subsets) or 'none'}). Unpack it there, or change the corpus's subsets."
        )
    names = {file: name for subset in wanted for file, name in subsets[subset].items()}
    if len(set(names.values())) < len(names):
        raise UserError(f"{root}: holds two copies of a subset. Point the path at one of them.")
    found.keep_only(names, "subset not chosen")
    recordings = sorted(Recording(name, (f"{root}/{file}",)) for file, name in names.items())
    return Survey(recordings, found.fates())


def segments(corpus: Corpus, recording: Recording) -> list[Segment]:
    return [Segment(role="Reader", piece_ms=PIECE_MS)]


def archives(corpus: Corpus) -> dict[str, Archive]:
    return {name: librispeech_archive(name) for name in sorted(corpus.subsets or TRAINING_SUBSETS)}


FORMAT = Format(
    survey,
    segments,
    "audio files",
    "audiobooks",
    speech="audiobook",
    settings=("subsets",),
    published_name=re.compile(r".*/\d+-\d+-\d+\.flac"),
    archives=archives,
)
