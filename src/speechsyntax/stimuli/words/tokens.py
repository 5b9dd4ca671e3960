"""Word tokens: single recorded words, cut out and peak-normalised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from speechsyntax.config.errors import BrokenFileError, UserError, refuse_all
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.corpora.inventory import DUPLICATE
from speechsyntax.corpora.suffixes import AUDIO_SUFFIXES
from speechsyntax.io.audio import read_audio
from speechsyntax.stimuli.words.trimming import is_only_noise, trimmed
from speechsyntax.stimuli.words.word_files import is_timit, word_of

MAX_FILE_SECONDS = 60
SHORTEST_WORD = SAMPLE_RATE // 20
FAINTEST_PEAK = 10 ** (-70 / 20)  # ten steps of a 16-bit recording
SENTENCE_SUFFIXES = (".wav", ".wav.wav", ".sph", *AUDIO_SUFFIXES)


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
