"""Word tokens: single recorded words, cut out and peak-normalised."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np
from scipy import signal

from speechsyntax.config.errors import BrokenFileError, UserError, refuse_all
from speechsyntax.config.schema import PER_MS, SAMPLE_RATE
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES, DUPLICATE
from speechsyntax.io.audio import read_audio
from speechsyntax.io.wav import to_pcm
from speechsyntax.stimuli.words.word_files import is_timit, word_of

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
MAX_FILE_SECONDS = 60
SHORTEST_WORD = SAMPLE_RATE // 20
FAINTEST_PEAK = 10 ** (-70 / 20)  # ten steps of a 16-bit recording
SENTENCE_SUFFIXES = (".wav", ".wav.wav", ".sph", *AUDIO_SUFFIXES)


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


@dataclass(frozen=True)
class Token:
    word: str
    speaker: str
    source: str
    audio: np.ndarray


def read_tokens(
    root: Path,
    files: list[str],
    words: Sequence[str],
    way_out: str = "Check gan.path, or change the experiment's words.",
) -> tuple[list[Token], Counter[tuple[str, str]]]:
    """The tokens of `words`, and how many of each were dropped for what reason."""
    tokens: list[Token] = []
    dropped: Counter[tuple[str, str]] = Counter()
    broken, seen = [], set()
    by_lower = {name.lower(): name for name in files}
    timit = is_timit(files)
    for name in (n for n in files if n.lower().endswith(".wrd") == timit):
        try:
            found = list(_cut(root, name, by_lower, words)) if timit else [_whole(root, name)]
        except BrokenFileError as error:
            broken.append(str(error))
            continue
        for token in found:
            audio = token.audio if timit else trimmed(token.audio)
            # TIMIT's copies lie under other folders, but keep each speaker, sentence and span.
            place = token.word, token.speaker, token.source.rpartition("/")[2], len(audio)
            if len(audio) < SHORTEST_WORD or not audio.any():
                dropped[token.word, "under 50 ms of sound"] += 1
            elif np.abs(audio).max() < FAINTEST_PEAK or (not timit and is_only_noise(token.audio)):
                dropped[token.word, "only noise"] += 1
            elif timit and place in seen:
                dropped[token.word, DUPLICATE] += 1
            else:
                seen.add(place)
                tokens.append(replace(token, audio=audio / np.abs(audio).max()))
    refuse_all("Replace or remove these word files:", broken)
    if missing := sorted(set(words) - {token.word for token in tokens}):
        fates = [f"{count} {why}" for (word, why), count in dropped.items() if word in missing]
        causes = f" (dropped: {', '.join(fates)})" if fates else ""
        raise UserError(
            f"{root}: has no usable recording of {', '.join(missing)}{causes}. {way_out}"
        )
    return tokens, dropped


def _cut(root: Path, name: str, by_lower: dict[str, str], words: Sequence[str]) -> Iterator[Token]:
    spans = []
    try:
        text = (root / name).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise BrokenFileError(root / name, f"cannot be read ({error.strerror})") from error
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.lower().split()
        if fields and not (len(fields) > 1 and fields[0].isdecimal() and fields[1].isdecimal()):
            raise BrokenFileError(root / name, f"line {number} is not 'begin end word'")
        if len(fields) > 2 and fields[2] in words:
            spans.append((int(fields[0]), int(fields[1]), fields[2]))
    if not spans:
        return
    # The first that exists: some copies hold SA1.WAV and its twin SA1.WAV.wav.
    candidates = [name[:-4].lower() + suffix for suffix in SENTENCE_SUFFIXES]
    sentence = next((by_lower[c] for c in candidates if c in by_lower), None)
    if sentence is None:
        raise BrokenFileError(root / name, "has no audio file beside it")
    audio = read_audio(root / sentence, MAX_FILE_SECONDS)
    for begin, end, word in spans:
        if end > len(audio):
            raise BrokenFileError(root / sentence, f"ends before its word '{word}' does")
        speaker = PurePosixPath(name).parent.name.lower()
        yield Token(word, speaker, f"{name[:-4].lower()}@{begin}", audio[begin:end])


def _whole(root: Path, name: str) -> Token:
    audio = read_audio(root / name, MAX_FILE_SECONDS)
    # Only Speech Commands' names tell the speaker. In suit_01.wav, 01 is as likely a take.
    speaker, marked, _ = PurePosixPath(name).stem.partition("_nohash_")
    return Token(word_of(name), speaker if marked else "", name, audio)


def save_tokens(path: Path, tokens: list[Token]) -> None:
    np.savez(
        path,
        labels=np.array([(token.word, token.speaker, token.source) for token in tokens]),
        ends=np.cumsum([len(token.audio) for token in tokens]),
        audio=np.concatenate([token.audio for token in tokens]),
    )


def load_tokens(path: Path) -> list[Token]:
    with np.load(path) as stored:
        clips = np.split(stored["audio"], stored["ends"][:-1])
        labelled = zip(stored["labels"].tolist(), clips, strict=True)
        return [Token(word, speaker, source, clip) for (word, speaker, source), clip in labelled]
