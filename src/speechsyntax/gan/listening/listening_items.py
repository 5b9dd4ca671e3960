"""Word sequences and non-words, made from real tokens, to train and calibrate the transcriber."""

from collections.abc import Sequence

import numpy as np

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.io.files import stable_fraction
from speechsyntax.stimuli.words.tokens import Token

NON_WORD = "?"
HELD_OUT_SHARE = 0.2
CALIBRATION_KINDS = (
    "0 words",
    "1 word",
    "2 words",
    "3 words",
    "noise",
    "reversed speech",
    "clipped reversed speech",
)
Item = tuple[np.ndarray, list[str]]


def canvas_for(tokens: list[Token]) -> int:
    """Every item has one length, so that its length says nothing about its number of words."""
    train, held_out, _ = split_tokens(tokens)
    long_word = max(np.percentile([len(t.audio) for t in part], 75) for part in (train, held_out))
    return int(np.ceil(max(3 * long_word + SAMPLE_RATE / 4, 32_768) / 640)) * 640


def split_tokens(tokens: list[Token]) -> tuple[list[Token], list[Token], str]:
    """Training tokens, calibration tokens, and what the second holds that the first does not."""
    words = {token.word for token in tokens}
    train = [token for token in tokens if stable_fraction(token.speaker) >= HELD_OUT_SHARE]
    held = [token for token in tokens if stable_fraction(token.speaker) < HELD_OUT_SHARE]
    if {token.word for token in train} == {token.word for token in held} == words:
        return train, held, "unheard speakers"
    by_word = [[token for token in tokens if token.word == word] for word in sorted(words)]
    if min(map(len, by_word)) < 2:
        return tokens, tokens, "its own training recordings"
    train = [token for takes in by_word for place, token in enumerate(takes) if place % 5]
    return train, [token for takes in by_word for token in takes[::5]], "unheard recordings"


class ItemMaker:
    def __init__(self, tokens: list[Token], canvas: int, seed: int) -> None:
        self.words = sorted({token.word for token in tokens})
        self.clips = {word: [t.audio for t in tokens if t.word == word] for word in self.words}
        self.canvas, self.random = canvas, np.random.default_rng(seed)

    def calibration_item(self, kind: str) -> Item:
        if kind == "0 words":
            return self._noise(self.canvas) * self.random.choice([0, 0.002]), []
        if kind == "noise":
            return self._laid_out([self._noise(self._length())], 0), [NON_WORD]
        count = int(self.random.integers(1, 3) if "reversed" in kind else kind[0])
        while True:
            words = self._draw_words(count)
            clips = [self._clip(word) for word in words]
            if sum(map(len, clips)) <= self.canvas:
                break
        if "reversed" in kind:
            audio = self._laid_out([clip[::-1] for clip in clips], 0)
            # Extreme codes drive a generator far harder than any training item is driven.
            return np.tanh(50 * audio) if "clipped" in kind else audio, [NON_WORD]
        return self._laid_out(clips, 0), words

    def training_item(self) -> Item:
        while True:
            count = self.random.choice([1, 2, 3, 4], p=[0.3, 0.35, 0.3, 0.05])
            labels = [
                NON_WORD if self.random.random() < 0.22 else w for w in self._draw_words(count)
            ]
            clips = [self._non_word() if w == NON_WORD else self._clip(w) for w in labels]
            clips = [self._varied(clip) for clip in clips]
            if sum(map(len, clips)) <= self.canvas:
                return self._degraded(self._laid_out(clips, SAMPLE_RATE // 25)), labels

    def _draw_words(self, count: int) -> list[str]:
        return [self.words[index] for index in self.random.integers(len(self.words), size=count)]

    def _clip(self, word: str) -> np.ndarray:
        return self.clips[word][self.random.integers(len(self.clips[word]))]

    def _length(self) -> int:
        return int(self.random.uniform(0.2, 1 if self.random.random() < 0.6 else 2) * SAMPLE_RATE)

    def _noise(self, length: int) -> np.ndarray:
        spectrum = np.fft.rfft(self.random.standard_normal(length))
        hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
        return _peaked(
            np.fft.irfft(spectrum * (hertz + 50) ** self.random.uniform(-1, 0.3), length)
        )

    def _buzz(self, length: int) -> np.ndarray:
        """Ringing like transposed convolutions', at multiples of the rate over their strides."""
        period = self.random.choice([4, 16, 64, 256, int(self.random.integers(40, 200))])
        return _peaked(np.resize(self.random.standard_normal(period), length))

    def _non_word(self) -> np.ndarray:
        kind = self.random.choice(
            ["reversed", "scrambled", "noise", "buzz"], p=[0.5, 0.15, 0.2, 0.15]
        )
        clip = self._clip(*self._draw_words(1))
        if kind == "reversed":
            return clip[::-1]
        if kind == "scrambled":
            pieces = np.array_split(clip, max(8, len(clip) // 480))
            return np.concatenate([pieces[i] for i in self.random.permutation(len(pieces))])
        sound = (self._noise if kind == "noise" else self._buzz)(self._length())
        return sound * np.hanning(len(sound)) ** self.random.choice([0, 0.5, 1])

    def _varied(self, clip: np.ndarray) -> np.ndarray:
        """Another speed and pitch, another timbre, another loudness."""
        length = int(len(clip) / self.random.uniform(0.87, 1.2))
        spectrum = np.fft.rfft(clip)
        gains_db = np.interp(
            np.linspace(0, 1, len(spectrum)) ** 0.5,
            np.linspace(0, 1, 6),
            self.random.normal(0, 4, 6),
        )
        varied = np.fft.irfft(spectrum * 10 ** (gains_db / 20), length)
        return _peaked(varied) * 10 ** self.random.uniform(-0.6, 0)

    def _degraded(self, audio: np.ndarray) -> np.ndarray:
        """Made as rough as a generator's speech, which hisses, rings and clips."""
        if self.random.random() < 0.4:
            envelope = np.convolve(np.abs(audio), np.ones(160) / 160, "same")
            audio = audio + envelope * self._noise(len(audio)) * self.random.uniform(0, 2)
        if self.random.random() < 0.2:
            audio = np.tanh(audio * self.random.uniform(1, 8))
        for background in (self._noise, self._buzz):
            if self.random.random() < 0.4:
                length = self.random.choice([16_384, 32_768, self.canvas])
                audio[:length] += background(length) * 10 ** self.random.uniform(-3.5, -1.5)
        return audio

    def _laid_out(self, clips: Sequence[np.ndarray], overlap: int) -> np.ndarray:
        room = self.canvas - sum(map(len, clips))
        gaps = (
            self.random.uniform(0, 0.5, len(clips)) * self.random.random(len(clips)) * SAMPLE_RATE
        )
        gaps[0] = self.random.choice([0, self.random.uniform(0, room)])
        gaps *= min(1, room / max(gaps.sum(), 1))
        audio, at = np.zeros(self.canvas), 0
        for gap, clip in zip(gaps, clips, strict=True):
            at = max(0, at + int(gap) - overlap)
            audio[at : at + len(clip)] += clip
            at += len(clip)
        return _peaked(audio)


def _peaked(audio: np.ndarray) -> np.ndarray:
    return audio / max(np.abs(audio).max(), 1e-9)
