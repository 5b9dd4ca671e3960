"""Finding the word in a recording of one word."""

import warnings

import numpy as np
from scipy import signal

from speechsyntax.config.schema import PER_MS, SAMPLE_RATE
from speechsyntax.io.wav import to_pcm

with warnings.catch_warnings(action="ignore"):  # it looks for ffmpeg, which trimming does not need
    from pydub import AudioSegment
    from pydub.silence import detect_nonsilent

SILENCE_BELOW_PEAK_DB = 35
MARGIN_MS = 20
CLOSURE_MS = 120
CONSONANTS_MS = 300  # the longest that a word's faint start or end is taken to last
LONG_CLIP_MS = 900
SIBILANT_CROSSINGS = 0.55  # of zero, for each sample. White noise has 0.5, and a room fewer
BAND_STARTS_HZ = (100, 1000, 3000)
SMALLEST_RISE_DB = 10  # steady noise stays under this; Speech Commands' hissiest words reach 15
VOICED_CORRELATION = 0.25


def trimmed(audio: np.ndarray) -> np.ndarray:
    if not audio.any():
        return audio
    pcm = to_pcm(audio / np.abs(audio).max())
    clip = AudioSegment(pcm, sample_width=2, frame_rate=SAMPLE_RATE, channels=1)
    levels = [max(frame.dBFS, -100) for frame in clip[::10]]
    below_peak = max(levels) - SILENCE_BELOW_PEAK_DB
    # Home recordings hiss, so silence is judged against the room as well as the peak.
    above_room = min(float(np.percentile(levels, 10)) + 8, max(levels) - 20)
    begin, end = _word_span(clip, levels, max(below_peak, above_room))
    if above_room > below_peak and _is_cut_close(audio, begin, end):
        begin, end = _word_span(clip, levels, below_peak)
    return audio[begin:end]


def _word_span(clip: AudioSegment, levels: list[float], threshold: float) -> tuple[int, int]:
    sounds = detect_nonsilent(clip, 30, threshold, seek_step=5) or [[0, len(clip)]]
    # A faint sound far from any loud one is a click or a breath; a near one, a stop's release.
    peaks = [max(levels[begin // 10 : end // 10 + 1]) for begin, end in sounds]
    loud = [sound for sound, peak in zip(sounds, peaks, strict=True) if peak > max(peaks) - 15]
    first, last = loud[0][0] - CLOSURE_MS, loud[-1][1] + CLOSURE_MS
    sounds = [sound for sound in sounds if sound[1] > first and sound[0] < last]
    return max(0, sounds[0][0] - MARGIN_MS) * PER_MS, (sounds[-1][1] + MARGIN_MS) * PER_MS


def _is_cut_close(audio: np.ndarray, begin: int, end: int) -> bool:
    """Such a clip holds no room: what lies before `begin` and after `end` is faint speech."""
    edges = [edge for edge in (audio[:begin], audio[end:]) if len(edge) > 1]
    if any(len(edge) > CONSONANTS_MS * PER_MS for edge in edges):
        return False
    crossings = [np.diff(np.signbit(edge)).mean() for edge in edges]
    return len(audio) < LONG_CLIP_MS * PER_MS or max(crossings, default=0) > SIBILANT_CROSSINGS


def is_only_noise(audio: np.ndarray) -> bool:
    """Whether it is unvoiced, and as loud throughout in every band."""
    sounding = np.trim_zeros(audio)
    if len(sounding) < 1024:
        return False
    hertz, _, power = signal.spectrogram(sounding, SAMPLE_RATE, "hann", 512, 256)
    bands = np.add.reduceat(power, np.searchsorted(hertz, BAND_STARTS_HZ)).astype(float) + 1e-20
    rise = 10 * np.log10(bands.max(1) / np.percentile(bands, 10, axis=1))
    emphasised = np.diff(sounding)
    echoes = signal.correlate(emphasised, emphasised)[len(emphasised) - 1 :]
    is_voiced = echoes[2 * PER_MS : 20 * PER_MS].max() > VOICED_CORRELATION * echoes[0]
    return rise.max() < SMALLEST_RISE_DB and not is_voiced
