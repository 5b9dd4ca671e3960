"""Any audio or video file as 16 kHz mono samples, a block at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import soundfile

from speechsyntax.errors import BrokenFileError
from speechsyntax.settings import SAMPLE_RATE

BLOCK_SAMPLES = 30 * SAMPLE_RATE
# An MP3 without a Xing header does not declare its encoder's delay. This is LAME's and FFmpeg's.
MP3_DELAY_SAMPLES = 1105
GAP_SECONDS = 0.02
LONGEST_GAP_SECONDS = 3600
TOLERATED_BAD_PACKETS = 0.01
UNKNOWN_WAV_SIZE = 0x7FFF0000  # and above: what programs that stream a WAV put in its header


def read_audio(path: Path, max_seconds: float) -> np.ndarray:
    blocks, samples = [], 0
    for block in stream_audio(path):
        blocks.append(block)
        samples += len(block)
        if samples > max_seconds * SAMPLE_RATE:
            raise BrokenFileError(path, f"lasts more than {max_seconds:g} s, the limit for a clip")
    return np.concatenate(blocks)


def stream_audio(path: Path) -> Iterator[np.ndarray]:
    samples = 0
    try:
        lossless = path.suffix.lower() in (".wav", ".flac", ".sph")
        for block in _read_lossless(path) if lossless else _decode(path):
            if not np.isfinite(block).all():
                raise BrokenFileError(path, "holds samples that are NaN or infinite")
            samples += len(block)
            yield block
    except (av.FFmpegError, soundfile.LibsndfileError) as error:
        cause = getattr(error, "error_string", None) or getattr(error, "strerror", error)
        raise BrokenFileError(path, f"cannot be decoded as audio ({cause})") from error
    if not samples:
        raise BrokenFileError(path, "holds no audio")


def resample(samples: np.ndarray, rate: int, to_rate: int = SAMPLE_RATE) -> np.ndarray:
    return np.concatenate(list(_resampled(iter([(samples, rate)]), to_rate)))


def _read_lossless(path: Path) -> Iterator[np.ndarray]:
    # Only for these formats: libsndfile is quicker to open, but stops early in some MP3s.
    with soundfile.SoundFile(path) as file:
        if file.format == "MP3":
            yield from _decode(path)
            return
        sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE)
        if sizes and int(sizes[2]) < int(sizes[1]) < UNKNOWN_WAV_SIZE:
            raise BrokenFileError(path, "is cut off: it is shorter than its header says")
        blocks = file.blocks(BLOCK_SAMPLES, dtype="float32", always_2d=True)
        yield from _resampled(((_mono(block.T), file.samplerate) for block in blocks), SAMPLE_RATE)


def _decode(path: Path) -> Iterator[np.ndarray]:
    # Files only: a playlist named .mp3 must not make FFmpeg fetch anything.
    options = {"protocol_whitelist": "file"}
    with av.open(f"file:{path}", "r", options=options, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise BrokenFileError(path, "has no audio track")
        yield from _resampled(_on_timeline(container, path), SAMPLE_RATE)


def _on_timeline(
    container: av.container.InputContainer, path: Path
) -> Iterator[tuple[np.ndarray, int]]:
    """Mono frames and their rate, placed as a player would: a late start or a gap is silence."""
    stream = container.streams.audio[0]
    is_mp3 = container.format.name == "mp3"
    to_skip = MP3_DELAY_SAMPLES if is_mp3 and not stream.start_time else 0
    clock = (container.start_time or 0) / av.time_base
    packets = bad_packets = 0
    for packet in container.demux(stream):
        packets += 1
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # such as the tag between two joined MP3s
            bad_packets += 1
            continue
        for frame in frames:
            rate = frame.sample_rate
            gap = 0.0 if frame.time is None else frame.time - clock
            if gap > LONGEST_GAP_SECONDS:
                raise BrokenFileError(path, f"its timestamps jump by {gap:,.0f} s")
            if gap > GAP_SECONDS:
                yield np.zeros(round(gap * rate), np.float32), rate
                clock += gap
            clock += frame.samples / rate
            yield _frame_samples(frame)[to_skip:], rate
            to_skip = max(0, to_skip - frame.samples)
    if bad_packets > 2 + TOLERATED_BAD_PACKETS * packets:
        raise BrokenFileError(path, f"{bad_packets} of its {packets} audio packets are damaged")


def _frame_samples(frame: av.AudioFrame) -> np.ndarray:
    if frame.format.name != "fltp":
        (frame,) = av.AudioResampler(format="fltp").resample(frame)
    return _mono(frame.to_ndarray())


def _mono(channels: np.ndarray) -> np.ndarray:
    # Not FFmpeg's downmix, which makes stereo 3 dB louder than the same sound in mono.
    return sum(channels[1:], start=channels[0]) / np.float32(len(channels))


def _resampled(pieces: Iterator[tuple[np.ndarray, int]], to_rate: int) -> Iterator[np.ndarray]:
    resampler, last_rate = None, to_rate
    for block, rate in _joined(pieces):
        if rate != last_rate:
            yield from _through(resampler, None)
            resampler = None if rate == to_rate else av.AudioResampler("flt", "mono", to_rate)
            last_rate = rate
        if resampler is None:
            yield block
        else:
            frame = av.AudioFrame.from_ndarray(block[None], format="flt", layout="mono")
            frame.sample_rate = rate
            yield from _through(resampler, frame)
    yield from _through(resampler, None)


def _through(resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> list[np.ndarray]:
    return [out.to_ndarray()[0] for out in resampler.resample(frame)] if resampler else []


def _joined(pieces: Iterator[tuple[np.ndarray, int]]) -> Iterator[tuple[np.ndarray, int]]:
    """Codec frames last 25 ms; later steps are far cheaper on long blocks."""
    held: list[np.ndarray] = []
    held_rate = size = 0
    for samples, rate in pieces:
        if size and (rate != held_rate or size >= BLOCK_SAMPLES):
            yield np.concatenate(held), held_rate
            held, size = [], 0
        held.append(samples)
        held_rate, size = rate, size + len(samples)
    if size:
        yield np.concatenate(held), held_rate
