"""Telling that a recording is cut off. FFmpeg reads what there is, and does not complain."""

import os
import struct
from pathlib import Path

import av
from av.container import InputContainer

from speechsyntax.config.errors import BrokenFileError

UNKNOWN_WAV_SIZE = 0x7FFF0000  # and above: what programs that stream a WAV put in its header
# These state their length to the sample. For a WAV, FFmpeg's figure is what is really there.
EXACT_LENGTHS = {"flac", "nistsphere"}
# These state it roughly. Of other formats, FFmpeg only estimates the length from the file's size.
ROUGH_LENGTHS = {"aiff", "ape", "caf", "matroska", "mov", "tta", "wv"}
ROUGH_SECONDS = 0.5


def check_wav_header(path: Path) -> None:
    with path.open("rb") as file:
        kind = file.read(12)[:4]
        long_size = 0
        while len(chunk := file.read(8)) == 8:
            name, size = struct.unpack(">4sI" if kind == b"RIFX" else "<4sI", chunk)
            start = file.tell()
            if name == b"ds64":  # RF64, for recordings of over 4 GB
                long_size = int.from_bytes(file.read(16)[8:], "little")
            if name == b"data":
                declared = long_size or (size if size < UNKNOWN_WAV_SIZE else 0)
                # Against the whole file, since some programs count the header in as sound.
                if declared > file.seek(0, os.SEEK_END):
                    raise BrokenFileError(path, "is cut off: it is shorter than its header says")
                return
            file.seek(start + size + size % 2)


def check_length(
    path: Path, container: InputContainer, track: av.AudioStream, decoded: float, end: float
) -> None:
    """`decoded` is the seconds of sound that were read, and `end` the time at which they ended."""
    kind = container.format.name.split(",")[0]
    declared = _declared_seconds(container, track)
    has_xing_header = kind == "mp3" and bool(track.start_time)
    if kind in EXACT_LENGTHS:
        is_short = decoded < declared - 0.001
    else:
        is_short = (kind in ROUGH_LENGTHS or has_xing_header) and end < declared - ROUGH_SECONDS
    if is_short:
        raise BrokenFileError(
            path, f"is cut off or damaged: it holds {decoded:,.2f} s of its {declared:,.2f} s"
        )


def _declared_seconds(container: InputContainer, track: av.AudioStream) -> float:
    if track.codec_context.name == "gsm":  # FFmpeg takes its samples for packets
        return 0.0
    if track.duration and track.time_base:
        return float(track.duration * track.time_base)
    # Matroska gives only the longest track's length, and a film may outlast its sound.
    is_alone = len(container.streams) == 1
    return (container.duration or 0) / av.time_base if is_alone else 0.0
