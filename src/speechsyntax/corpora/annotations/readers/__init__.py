"""The annotation formats."""

from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from speechsyntax.config.errors import BrokenFileError, UserError
from speechsyntax.corpora.annotations.spans import Reader, Span
from speechsyntax.io.tables import MAX_BYTES, EmptyTableError, NoHeaderError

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
        for reader in READERS:
            if path.name.lower().endswith(reader.suffixes):
                with suppress(NoHeaderError):  # another reader may know this table
                    return _by_recording(reader.read(path))
        return None
    except EmptyTableError:
        return {}
    except OSError as error:
        raise BrokenFileError(path, f"cannot be read ({error.strerror})") from error
    except UserError as error:
        raise BrokenFileError(path, str(error).removeprefix(str(path)).lstrip(":, ")) from error


def is_read_elsewhere(path: Path) -> bool:
    """Whether the tool that wrote it has put the same spans in other files, which are read."""
    if path.name in ("rttm.csv", "raw_rttm.csv"):  # the Voice Type Classifier's
        return path.with_name("rttm").is_dir()
    # ChildProject converts a set's raw files, whose clock need not be the recording's.
    return any(
        folder.name == "raw" and (folder.parent / "converted").is_dir()
        for folder in path.absolute().parents
    )


def _by_recording(spans: list[Span]) -> dict[str, list[Span]]:
    by_recording = defaultdict(list)
    for span in spans:
        by_recording[span.recording].append(span)
    return by_recording
