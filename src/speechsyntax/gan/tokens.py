"""Word tokens: single recorded words, cut out and peak-normalised."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from speechsyntax.audio import read_audio
from speechsyntax.errors import BrokenFileError, UserError
from speechsyntax.gan.word_files import is_timit, word_of
from speechsyntax.settings import SAMPLE_RATE
from speechsyntax.wav import to_pcm

with warnings.catch_warnings():  # it looks for an ffmpeg program, which trimming does not need
    warnings.simplefilter("ignore")
    from pydub import AudioSegment
    from pydub.silence import detect_nonsilent

MAX_FILE_SECONDS = 60
SHORTEST_WORD = SAMPLE_RATE // 20
SILENCE_BELOW_PEAK_DB = 35
MARGIN_MS = 20
CLOSURE_MS = 120


@dataclass(frozen=True)
class Token:
    word: str
    speaker: str
    source: str
    audio: np.ndarray


def read_tokens(
    root: Path, files: list[str], words: Sequence[str]
) -> tuple[list[Token], Counter[tuple[str, str]]]:
    """The tokens of `words`, and how many of each were dropped for what reason."""
    tokens: list[Token] = []
    dropped: Counter[tuple[str, str]] = Counter()
    broken = []
    by_lower = {name.lower(): name for name in files}
    timit = is_timit(files)
    for name in (n for n in files if n.lower().endswith(".wrd") == timit):
        try:
            found = list(_cut(root, name, by_lower, words)) if timit else [_trimmed(root, name)]
        except BrokenFileError as error:
            broken.append(str(error))
            continue
        for token in found:
            if len(token.audio) < SHORTEST_WORD or not token.audio.any():
                dropped[token.word, "under 50 ms of sound"] += 1
            else:
                audio = token.audio / np.abs(token.audio).max()
                tokens.append(Token(token.word, token.speaker, token.source, audio))
    if broken:
        raise UserError("\n  ".join(["Replace or remove these word files:", *broken]))
    if missing := sorted(set(words) - {token.word for token in tokens}):
        raise UserError(
            f"{root}: has no usable recording of {', '.join(missing)}. "
            "Check gan.path, or change the experiment's words."
        )
    return tokens, dropped


def _cut(root: Path, name: str, by_lower: dict[str, str], words: Sequence[str]) -> Iterator[Token]:
    spans = []
    text = (root / name).read_text("utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.lower().split()
        if fields and not (len(fields) > 1 and fields[0].isdecimal() and fields[1].isdecimal()):
            raise BrokenFileError(root / name, f"line {number} is not 'begin end word'")
        if len(fields) > 2 and fields[2] in words:
            spans.append((int(fields[0]), int(fields[1]), fields[2]))
    if not spans:
        return
    # The first that exists: some copies hold SA1.WAV and its twin SA1.WAV.wav.
    candidates = [name[:-4].lower() + suffix for suffix in (".wav", ".wav.wav", ".sph", ".flac")]
    sentence = next((by_lower[c] for c in candidates if c in by_lower), None)
    if sentence is None:
        raise BrokenFileError(root / name, "has no audio file beside it")
    audio = read_audio(root / sentence, MAX_FILE_SECONDS)
    for begin, end, word in spans:
        if end > len(audio):
            raise BrokenFileError(root / sentence, f"ends before its word '{word}' does")
        speaker = PurePosixPath(name).parent.name.lower()
        yield Token(word, speaker, f"{name[:-4].lower()}@{begin}", audio[begin:end])


def _trimmed(root: Path, name: str) -> Token:
    audio = read_audio(root / name, MAX_FILE_SECONDS)
    if audio.any():
        pcm = to_pcm(audio / np.abs(audio).max())
        clip = AudioSegment(pcm, sample_width=2, frame_rate=SAMPLE_RATE, channels=1)
        levels = [max(frame.dBFS, -100) for frame in clip[::10]]
        # Home recordings hiss, so silence is judged against the room as well as the peak.
        above_room = min(float(np.percentile(levels, 10)) + 8, max(levels) - 20)
        threshold = max(max(levels) - SILENCE_BELOW_PEAK_DB, above_room)
        sounds = detect_nonsilent(clip, 30, threshold, seek_step=5) or [[0, len(clip)]]
        # A faint sound far from any loud one is a click or a breath; a near one, a stop's release.
        peaks = [max(levels[begin // 10 : end // 10 + 1]) for begin, end in sounds]
        loud = [s for s, peak in zip(sounds, peaks, strict=True) if peak > max(peaks) - 15]
        first, last = loud[0][0] - CLOSURE_MS, loud[-1][1] + CLOSURE_MS
        sounds = [sound for sound in sounds if sound[1] > first and sound[0] < last]
        begin, end = max(0, sounds[0][0] - MARGIN_MS), sounds[-1][1] + MARGIN_MS
        audio = audio[begin * SAMPLE_RATE // 1000 : end * SAMPLE_RATE // 1000]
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
