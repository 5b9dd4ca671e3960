"""The annotation formats."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path

from speechsyntax.corpora.annotations.spans import Reader, Span
from speechsyntax.io.tables import MAX_BYTES
from speechsyntax.settings.errors import BrokenFileError, UserError
from speechsyntax.store.input_files import state_of

# Each is a file here, which defines READER.
NAMES = [
    "elan",
    "textgrid",
    "rttm",
    "childproject",
    "table",
]
READERS: list[Reader] = [import_module(f"{__name__}.{name}").READER for name in NAMES]
SUFFIXES = tuple(dict.fromkeys(suffix for reader in READERS for suffix in reader.suffixes))
ByRecording = dict[str, list[Span]]


def read_spans(path: Path) -> ByRecording | None:
    """By the name that the file gives each recording. None for a table of something else."""
    found = _outcome(path.absolute(), state_of(str(path)))
    if isinstance(found, str):
        raise BrokenFileError(path, found)
    return found


@lru_cache(maxsize=4)  # one file may cover a thousand recordings, which ask for it in turn
def _outcome(path: Path, state: object) -> ByRecording | str | None:
    try:
        if path.stat().st_size > MAX_BYTES:
            return "is over 200 MB, the limit for an annotation file. Split it by recording"
        suited = (own for own in READERS if path.name.lower().endswith(own.suffixes))
        spans = next((found for own in suited if (found := own.read(path)) is not None), None)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    except UserError as error:
        return str(error).removeprefix(str(path)).lstrip(":, ")
    if spans is None:
        return None
    by_recording: ByRecording = {}
    for span in spans:
        by_recording.setdefault(span.recording, []).append(span)
    return by_recording
