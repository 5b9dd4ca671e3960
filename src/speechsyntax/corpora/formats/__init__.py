"""The corpus formats, by their `kind` in the config."""

from importlib import import_module
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Corpus, Speech
from speechsyntax.corpora.recordings import Format, Survey

# Each is a file here, which defines FORMAT.
KINDS = [
    "chat",
    "librispeech",
    "providence",
    "folder",
    "segments",
]
FORMATS: dict[str, Format] = {kind: import_module(f"{__name__}.{kind}").FORMAT for kind in KINDS}


def speech_of(corpus: Corpus) -> Speech:
    return corpus.speech or FORMATS[corpus.kind].speech


def survey(corpus: Corpus, root: Path) -> Survey:
    found = FORMATS[corpus.kind].survey(corpus, root)
    if not found.recordings:
        reasons = sorted({reason for _, reason in found.left_out})
        others = f" (left out: {some_of(reasons)})" if reasons else ""
        raise UserError(
            f"{root}: holds no {FORMATS[corpus.kind].looks_for} to train on{others}. "
            "Check the path, and unpack any archives."
        )
    return found
