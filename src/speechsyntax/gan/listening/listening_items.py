"""Word sequences and non-words, made from real tokens, to train and calibrate the transcriber."""

from collections.abc import Sequence

import numpy as np

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.surrogates import envelope, matched_noise
from speechsyntax.gan.listening.transcripts import Heard
from speechsyntax.io.files import stable_fraction
from speechsyntax.stimuli.words.tokens import Token

NON_WORD = "?"
HELD_OUT_SHARE = 0.2
CALIBRATION_KINDS = (
    "0 words",
    "1 word",
    "2 words",
    "3 words",
    "clipped words",
    "noise",
    "clicks",
    "reversed speech",
    "clipped reversed speech",
)
HARD_CLIPPING = 50  # a gain, as at the largest codes
Item = tuple[np.ndarray, list[Heard]]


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
            return self._laid_out([self._noise(self._length())], [NON_WORD], 0)
        if kind == "clicks":
            return self._clicks(self.canvas), []
        count = int(kind[0] if kind[0].isdigit() else self.random.integers(1, 3))
        while True:
            words = self._draw_words(count)
            clips = [self._clip(word) for word in words]
            if sum(map(len, clips)) <= self.canvas:
                break
        if "reversed" in kind:
            clips, words = [clip[::-1] for clip in clips], [NON_WORD] * count
        audio, said = self._laid_out(clips, words, 0)
        return np.tanh(HARD_CLIPPING * audio) if "clipped" in kind else audio, said

    def training_item(self) -> Item:
        while True:
            count = self.random.choice([1, 2, 3, 4], p=[0.15, 0.35, 0.4, 0.1])
            labels = [
                NON_WORD if self.random.random() < 0.35 else w for w in self._draw_words(count)
            ]
            clips = [self._non_word() if w == NON_WORD else self._clip(w) for w in labels]
            clips = [self._varied(clip) for clip in clips]
            if sum(map(len, clips)) <= self.canvas:
                audio, said = self._laid_out(clips, labels, SAMPLE_RATE // 25)
                return self._degraded(audio), said

    def _draw_words(self, count: int) -> list[str]:
        return [self.words[index] for index in self.random.integers(len(self.words), size=count)]

    def _clip(self, word: str) -> np.ndarray:
        return self.clips[word][self.random.integers(len(self.clips[word]))]

    def _length(self) -> int:
        return int(self.random.uniform(0.2, 1 if self.random.random() < 0.6 else 2) * SAMPLE_RATE)

    def _noise(self, length: int, steepest: float = -1) -> np.ndarray:
        spectrum = np.fft.rfft(self.random.standard_normal(length))
        hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
        slope = self.random.uniform(steepest, 0.3)
        return _peaked(np.fft.irfft(spectrum * (hertz + 50) ** slope, length))

    def _buzz(self, length: int) -> np.ndarray:
        """Ringing like transposed convolutions', at multiples of the rate over their strides."""
        period = self.random.choice([4, 16, 64, 256, int(self.random.integers(40, 200))])
        return _peaked(np.resize(self.random.standard_normal(period), length))

    def _clicks(self, length: int) -> np.ndarray:
        """As in a generator's silence: one short sound, again and again, but not every time."""
        click = self._noise(64) * np.exp(-np.arange(64) / self.random.uniform(2, 24))
        period = self.random.choice([256, 512, 1024, 2048])
        sounded = self.random.random(length // period + 1) < self.random.uniform(0.3, 1)
        sounded[0] = True
        return _peaked(np.outer(sounded, np.pad(click, (0, period - 64))).ravel()[:length])

    def _non_word(self) -> np.ndarray:
        kinds = {"reversed": 0.5, "matched": 0.2, "scrambled": 0.1, "noise": 0.1, "buzz": 0.1}
        kind = self.random.choice(list(kinds), p=list(kinds.values()))
        clip = self._clip(*self._draw_words(1))
        if kind == "reversed":
            return clip[::-1]
        if kind == "matched":
            return matched_noise(clip, self.random)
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
        """Made as rough as a generator's speech, which hisses, rings, clicks and clips."""
        if self.random.random() < 0.75:
            hiss = self._noise(len(audio), steepest=-0.3)
            audio += envelope(audio) * hiss / hiss.std() * 10 ** self.random.uniform(-1.3, -0.1)
        for background, loudest in ((self._noise, -1.5), (self._buzz, -1.5), (self._clicks, -0.5)):
            if self.random.random() < 0.4:
                length = self.random.choice([16_384, 32_768, self.canvas])
                audio[:length] += background(length) * 10 ** self.random.uniform(-3.5, loudest)
        if self.random.random() < 0.3:
            audio = np.tanh(audio * (2 * HARD_CLIPPING) ** self.random.random())
        return audio

    def _laid_out(self, clips: Sequence[np.ndarray], labels: Sequence[str], overlap: int) -> Item:
        room = self.canvas - sum(map(len, clips))
        gaps = (
            self.random.uniform(0, 0.5, len(clips)) * self.random.random(len(clips)) * SAMPLE_RATE
        )
        gaps[0] = self.random.choice([0, self.random.uniform(0, room)])
        gaps *= min(1, room / max(gaps.sum(), 1))
        audio, said, at = np.zeros(self.canvas), [], 0
        for gap, clip, label in zip(gaps, clips, labels, strict=True):
            at = max(0, at + int(gap) - overlap)
            audio[at : at + len(clip)] += clip
            if label != NON_WORD:
                middle = at + np.average(np.arange(len(clip)), weights=np.abs(clip))
                said.append(Heard(label, middle / SAMPLE_RATE))
            at += len(clip)
        return _peaked(audio), said


def _peaked(audio: np.ndarray) -> np.ndarray:
    return audio / max(np.abs(audio).max(), 1e-9)
