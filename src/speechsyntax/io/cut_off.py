"""Telling that a recording is cut off, which FFmpeg reads without complaint."""

import os
import struct
from pathlib import Path
from typing import IO
from uuid import UUID

import av
from av.container import InputContainer

from speechsyntax.config.errors import BrokenFileError

UNKNOWN_RIFF_SIZE = 0x7FFF0000  # and above: what programs that stream a file put in its header
HEADER_BYTES = 2**16
ASF_FILE_PROPERTIES = UUID("8CABDCA1-A947-11CF-8EE4-00C00C205365").bytes_le
MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
OGG_PAGE, LONGEST_OGG_PAGE = b"OggS\0", 65_307
# These state their length to the sample. For a WAV, FFmpeg's figure is what is really there.
EXACT_LENGTHS = {"flac", "nistsphere"}
# These state it roughly. Of other formats, FFmpeg only estimates the length from the file's size.
ROUGH_LENGTHS = {"aiff", "ape", "caf", "matroska", "mov", "tta", "wv"}
ROUGH_SECONDS = 0.5


def check_size(path: Path, container: InputContainer) -> None:
    """Before any decoding: the file's size against what its container states."""
    if stated_size := STATED_SIZES.get(_kind_of(container)):
        with path.open("rb") as file:
            if stated_size(file) > file.seek(0, os.SEEK_END):
                raise BrokenFileError(path, "is cut off: it ends before it says it does")


def _size_of_wav(file: IO[bytes]) -> int:
    """Of its sound alone, since some programs count the header in as sound."""
    order, long_size = ">" if file.read(12)[:4] == b"RIFX" else "<", 0
    while len(chunk := file.read(8)) == 8:
        name, size = struct.unpack(f"{order}4sI", chunk)
        start = file.tell()
        if name == b"ds64":  # RF64, for recordings of over 4 GB
            long_size = int.from_bytes(file.read(16)[8:], "little")
        if name == b"data":
            return long_size or (size if size < UNKNOWN_RIFF_SIZE else 0)
        file.seek(start + size + size % 2)
    return 0


def _size_of_avi(file: IO[bytes]) -> int:
    size = int.from_bytes(file.read(8)[4:], "little")
    return size if size < UNKNOWN_RIFF_SIZE else 0


def _size_of_w64(file: IO[bytes]) -> int:
    size = int.from_bytes(file.read(24)[16:], "little", signed=True)
    return size if size < 2**62 else 0


def _size_of_au(file: IO[bytes]) -> int:
    return int.from_bytes(file.read(12)[8:], signed=True)  # -1 if it is unknown


def _size_of_caf(file: IO[bytes]) -> int:
    file.seek(8)
    while len(chunk := file.read(12)) == 12:
        name, size = struct.unpack(">4sq", chunk)
        if name == b"data" or size < 0:
            return size
        file.seek(size, os.SEEK_CUR)
    return 0


def _size_of_asf(file: IO[bytes]) -> int:
    properties = file.read(HEADER_BYTES).partition(ASF_FILE_PROPERTIES)[2]
    is_broadcast = int.from_bytes(properties[72:73]) & 1  # then the size means nothing
    return 0 if is_broadcast else int.from_bytes(properties[24:32], "little")


def _size_of_matroska(file: IO[bytes]) -> int:
    segment = file.read(HEADER_BYTES).partition(MATROSKA_SEGMENT)[2]
    # The first bit that is set gives the number's width. All ones mean "unknown".
    width = 9 - int.from_bytes(segment[:1]).bit_length()
    ones = 2 ** (7 * width) - 1
    size = int.from_bytes(segment[:width]) & ones
    return 0 if size == ones else size


def _size_of_ogg(file: IO[bytes]) -> int:
    """Only each page states its size. The mark on the last is no help: Android leaves it out."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - 2 * LONGEST_OGG_PAGE))
    _, found, page = file.read().rpartition(OGG_PAGE)
    if not found:  # a long tag follows the sound
        return 0
    if len(page) < 22:
        return size + 1
    parts = page[21]
    return size - len(page) + 22 + parts + sum(page[22 : 22 + parts])


STATED_SIZES = {
    "wav": _size_of_wav,
    "avi": _size_of_avi,
    "w64": _size_of_w64,
    "au": _size_of_au,
    "caf": _size_of_caf,
    "asf": _size_of_asf,
    "matroska": _size_of_matroska,
    "ogg": _size_of_ogg,
}


def check_length(
    path: Path, container: InputContainer, track: av.AudioStream, decoded: float, end: float
) -> None:
    """`decoded` is the seconds of sound that were read, and `end` the time at which they ended."""
    kind, declared = _kind_of(container), _declared_seconds(container, track)
    has_xing_header = kind == "mp3" and bool(track.start_time)
    if kind in EXACT_LENGTHS:
        is_short = decoded < declared - 0.001
    else:
        is_short = (kind in ROUGH_LENGTHS or has_xing_header) and end < declared - ROUGH_SECONDS
    if is_short:
        raise BrokenFileError(
            path, f"is cut off or damaged: it holds {decoded:,.2f} s of its {declared:,.2f} s"
        )


def _kind_of(container: InputContainer) -> str:
    return container.format.name.split(",")[0]


def _declared_seconds(container: InputContainer, track: av.AudioStream) -> float:
    if track.codec_context.name == "gsm":  # FFmpeg takes its samples for packets
        return 0.0
    if track.duration and track.time_base:
        return float(track.duration * track.time_base)
    # Matroska gives only the longest track's length, and a film may outlast its sound.
    is_alone = len(container.streams) == 1
    return (container.duration or 0) / av.time_base if is_alone else 0.0
