"""Any audio or video file as 16 kHz mono samples, a block at a time.

A file is read by its content, never by its name.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import soundfile
from av.container import InputContainer

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.io.cut_off import check_length, check_size

BLOCK_SAMPLES = 30 * SAMPLE_RATE
# A bare stream does not declare its encoder's delay, in samples. These are LAME's and FFmpeg's.
ENCODER_DELAYS = {"mp3": 1105, "aac": 1024}
GAP_SECONDS = 0.02
LONGEST_GAP_SECONDS = 3600
TOLERATED_BAD_PACKETS = 0.01
# The power of the channels' sum over the sum of their powers. Unrelated channels give 1.
CANCELLED_POWER = 0.2


class Piece(NamedTuple):
    samples: np.ndarray  # (channels, time)
    rate: int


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
    with _opened(path) as container:
        for block in _resampled(map(_mono, _blocks(container, path)), SAMPLE_RATE):
            samples += len(block)
            yield block
    if not samples:
        raise BrokenFileError(path, "holds no audio")


def declared_seconds(path: Path) -> float:
    """What the file's header says. Good for an estimate, and no more: headers can be wrong."""
    with _opened(path) as container:
        return (container.duration or 0) / av.time_base


def resample(samples: np.ndarray, rate: int, to_rate: int = SAMPLE_RATE) -> np.ndarray:
    return np.concatenate(list(_resampled(iter([Piece(samples[None], rate)]), to_rate)))


def is_plain_mix(path: Path, blocks: int | None) -> bool:
    """Whether so many first blocks (None: all) are just the mean of the first track's channels."""
    with _opened(path) as container:
        track = _played_track(container)
        if track is not container.streams.audio[0]:
            return False
        start = islice(_blocks(container, path), blocks)
        return track.channels == 1 or not any(_cancels(block.samples) for block in start)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    # Files only: a playlist named .mp3 must not make FFmpeg fetch anything.
    options = {"protocol_whitelist": "file"}
    try:
        if _signature(path) == b"RIFF":  # or FFmpeg searches the samples for other codecs, slowly
            options["max_probe_packets"] = "1"
        with av.open(f"file:{path}", "r", options=options, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise BrokenFileError(path, "has no audio track")
            if _played_track(container).codec_context is None:
                raise BrokenFileError(path, "is in an encoding that FFmpeg cannot decode")
            check_size(path, container)
            yield container
    except av.FFmpegError as error:
        raise BrokenFileError(path, f"cannot be decoded as audio ({error.strerror})") from error
    except OSError as error:
        raise BrokenFileError(path, f"cannot be read ({error.strerror})") from error
    except soundfile.LibsndfileError as error:
        raise BrokenFileError(path, f"cannot be decoded as audio ({error.error_string})") from error


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _played_track(container: InputContainer) -> av.AudioStream:
    tracks = container.streams.audio
    return next((t for t in tracks if t.disposition & av.stream.Disposition.default), tracks[0])


def _pieces(container: InputContainer, path: Path) -> Iterator[Piece]:
    # FFmpeg takes a big-endian WAV for little-endian, and rounds this ADPCM unlike its encoders.
    if container.format.name == "wav" and (
        _signature(path) == b"RIFX" or container.streams.audio[0].codec_context.name == "adpcm_ms"
    ):
        with path.open("rb") as stored, soundfile.SoundFile(stored) as file:
            while len(block := file.read(BLOCK_SAMPLES, "float32", always_2d=True)):
                yield Piece(block.T, file.samplerate)
    else:
        yield from _on_timeline(container, path)


def _on_timeline(container: InputContainer, path: Path) -> Iterator[Piece]:
    """The decoded frames, placed as a player would: a late start or a gap is silence."""
    track, kind = _played_track(container), container.format.name
    track.codec_context.thread_count = 1
    if kind == "flac":  # its frames carry checksums, which FFmpeg otherwise ignores
        track.codec_context.options = {"err_detect": "crccheck+explode"}
    to_skip = 0 if track.start_time else ENCODER_DELAYS.get(kind, 0)
    clock = (container.start_time or 0) / av.time_base
    packets = bad_packets = 0
    decoded_seconds = 0.0
    for packet in container.demux(track):
        packets += 1
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # such as the tag between two joined MP3s
            bad_packets += 1
            continue
        for frame in frames:
            rate, samples = frame.sample_rate, _channels(frame)
            gap = 0.0 if frame.time is None else frame.time - clock
            if gap > LONGEST_GAP_SECONDS:
                raise BrokenFileError(path, f"its timestamps jump by {gap:,.0f} s")
            if gap > GAP_SECONDS:
                yield from _silence(len(samples), round(gap * rate), rate)
                clock += gap
            clock += frame.samples / rate
            decoded_seconds += frame.samples / rate
            yield Piece(samples[:, to_skip:], rate)
            to_skip = max(0, to_skip - frame.samples)
    if bad_packets > 2 + TOLERATED_BAD_PACKETS * packets:
        raise BrokenFileError(path, f"{bad_packets} of its {packets} audio packets are damaged")
    check_length(path, container, track, decoded_seconds, clock)


def _silence(channels: int, samples: int, rate: int) -> Iterator[Piece]:
    for left in range(samples, 0, -BLOCK_SAMPLES):
        yield Piece(np.zeros((channels, min(left, BLOCK_SAMPLES)), np.float32), rate)


def _channels(frame: av.AudioFrame) -> np.ndarray:
    """(channels, time), with full scale at 1."""
    stored = frame.to_ndarray()
    if not frame.format.is_planar:
        stored = stored.reshape(frame.samples, -1).T
    samples = stored.astype(np.float32)
    if stored.dtype.kind == "u":
        samples -= 128
    if stored.dtype.kind != "f":
        samples *= 2.0 ** (1 - 8 * stored.itemsize)
    return samples


def _blocks(container: InputContainer, path: Path) -> Iterator[Piece]:
    """The codec's frames of 25 ms, joined into long blocks, on which later steps cost far less."""

    def joined(pieces: list[Piece]) -> Piece:
        samples = np.concatenate([piece.samples for piece in pieces], axis=1)
        if not np.isfinite(samples).all():
            raise BrokenFileError(path, "holds samples that are NaN or infinite")
        return Piece(samples, pieces[0].rate)

    held: list[Piece] = []
    size = 0
    for piece in _pieces(container, path):
        if held and (size >= BLOCK_SAMPLES or _layout(piece) != _layout(held[0])):
            yield joined(held)
            held, size = [], 0
        if piece.samples.size:
            held.append(piece)
            size += piece.samples.shape[1]
    if held:
        yield joined(held)


def _layout(piece: Piece) -> tuple[int, int]:
    return len(piece.samples), piece.rate


def _mono(block: Piece) -> Piece:
    channels = block.samples
    if _cancels(channels):
        covariance = np.cov(channels)
        opposed = covariance[covariance.diagonal().argmax()] < 0
        channels = np.where(opposed[:, None], -channels, channels)
    # Not FFmpeg's downmix, which makes stereo 3 dB louder than the same sound in mono.
    mean = sum(channels[1:], start=channels[0]) / np.float32(len(channels))
    return Piece(mean[None], block.rate)


def _cancels(channels: np.ndarray) -> bool:
    """Whether their mean loses the speech, as when a miswired cable inverts one channel."""
    if len(channels) == 1:
        return False
    summed = sum(channels[1:], start=channels[0])
    return bool(summed.var() < CANCELLED_POWER * sum(channel.var() for channel in channels))


def _resampled(blocks: Iterator[Piece], to_rate: int) -> Iterator[np.ndarray]:
    resampler, last_rate = None, to_rate
    for mono, rate in blocks:
        if rate != last_rate:
            yield from _through(resampler, None)
            resampler = None if rate == to_rate else av.AudioResampler("flt", "mono", to_rate)
            last_rate = rate
        if resampler is None:
            yield mono[0]
        else:
            frame = av.AudioFrame.from_ndarray(mono, format="flt", layout="mono")
            frame.sample_rate = rate
            yield from _through(resampler, frame)
    yield from _through(resampler, None)


def _through(resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> list[np.ndarray]:
    return [out.to_ndarray()[0] for out in resampler.resample(frame)] if resampler else []
