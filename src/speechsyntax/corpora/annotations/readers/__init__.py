"""The annotation formats."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError, UserError
from speechsyntax.corpora.annotations.spans import Reader, Span
from speechsyntax.io.tables import MAX_BYTES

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


def read_spans(path: Path) -> dict[str, list[Span]] | None:
    """By the name that the file gives each recording. None for a table of something else."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError("is over 200 MB, the limit for an annotation file. Split it")
        suited = (reader for reader in READERS if path.name.lower().endswith(reader.suffixes))
        spans = next((found for reader in suited if (found := reader.read(path)) is not None), None)
    except OSError as error:
        raise BrokenFileError(path, f"cannot be read ({error.strerror})") from error
    except UserError as error:
        raise BrokenFileError(path, str(error).removeprefix(str(path)).lstrip(":, ")) from error
    if spans is None:
        return None
    by_recording = defaultdict(list)
    for span in spans:
        by_recording[span.recording].append(span)
    return by_recording
