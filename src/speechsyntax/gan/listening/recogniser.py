"""The second listener: Whisper, which is told how the words are written and never hears a token.

It is asked about one stretch of sound at a time, so that it cannot guess a word from the last.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from scipy import signal

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.bursts import bursts
from speechsyntax.gan.listening.sweep_audio import FULL_SCALE
from speechsyntax.gan.listening.transcripts import Heard
from speechsyntax.gan.listening.whisper import NEEDED, encoder_of, load_whisper
from speechsyntax.sources.model_loading import loaded
from speechsyntax.training.device import Hardware

SURE = 0.25  # the least probability, among all that Whisper could write, of a word that is heard
SHORTEST_WORD, LONGEST_WORD = round(0.22 * SAMPLE_RATE), round(1.1 * SAMPLE_RATE)
TWO_WORDS = round(0.7 * SAMPLE_RATE)  # a shorter sound that is a word is not tried in parts
CLIPPED_SHARE = 0.02  # of a sound's samples
# How a clip is put to Whisper. These were chosen on ordinary outputs and their reversals.
MARGIN, LEAD, CANVAS = round(0.03 * SAMPLE_RATE), round(0.3 * SAMPLE_RATE), 3 * SAMPLE_RATE
LESS_HISS = signal.butter(2, 3500, fs=SAMPLE_RATE, output="sos")
LONGEST_PROMPT = 224  # tokens, as in Whisper's training
BATCH = 32
ENGLISH_ONLY = 51_864  # tokens in the vocabulary of such a model, which takes no language


class Guess(NamedTuple):
    row: int
    start: int
    end: int
    word: str
    chance: float


class Recogniser:
    def __init__(
        self, folder: Path, words: Sequence[str], language: str, hardware: Hardware
    ) -> None:
        self.words, self.model = sorted(words), load_whisper(folder, hardware)
        self.encode = encoder_of(self.model, CANVAS)
        tokenizer = loaded(transformers.AutoTokenizer, folder, NEEDED)
        try:
            if self.model.config.vocab_size > ENGLISH_ONLY:
                tokenizer.set_prefix_tokens(language, "transcribe")
        except ValueError as error:
            raise UserError(
                f"Whisper has no language '{language}'. Give a code like en."
            ) from error
        # Whisper takes the list for what was said just before, and so expects these words.
        listed = " ".join(f"{word.capitalize()}." for word in self.words)
        self.prompt = [*tokenizer.get_prompt_ids(listed).tolist(), *tokenizer.prefix_tokens]
        if len(self.prompt) > LONGEST_PROMPT:
            raise UserError(f"{len(words)} words are too many to list for Whisper. Use fewer.")
        self.spellings = [
            tokenizer.encode(f" {word.capitalize()}", add_special_tokens=False)
            for word in self.words
        ]
        self.stops = [tokenizer.eos_token_id, *tokenizer.convert_tokens_to_ids(list(".,!?"))]

    def __call__(self, sounds: np.ndarray) -> list[list[Heard]]:
        sounds = np.stack([_unclipped(audio) for audio in sounds])
        found = [(row, parts) for row, audio in enumerate(sounds) for parts in bursts(audio)]
        guesses = self._guesses(sounds, [(row, parts[0][0], parts[-1][1]) for row, parts in found])
        # A long burst, or one that is no word, may hold several, or a word and something else.
        settled = {(one.row, one.start) for one in guesses if one.end - one.start < TWO_WORDS}
        inner = [
            (row, first[0], last[1])
            for row, parts in found
            for first, last in combinations_with_replacement(parts, 2)
            if (row, parts[0][0]) not in settled and (first, last) != (parts[0], parts[-1])
        ]
        guesses += self._guesses(sounds, inner)
        by_sound = ([one for one in guesses if one.row == row] for row in range(len(sounds)))
        return [_without_overlap(_without_syllables(of_sound)) for of_sound in by_sound]

    def _guesses(self, sounds: np.ndarray, places: list[tuple[int, int, int]]) -> list[Guess]:
        places = [(row, a, b) for row, a, b in places if SHORTEST_WORD <= b - a <= LONGEST_WORD]
        guesses = []
        for at in range(0, len(places), BATCH):
            batch = places[at : at + BATCH]
            chances = self.chances(np.stack([_clip(sounds[row], a, b) for row, a, b in batch]))
            guesses += [
                Guess(*place, self.words[of_words.argmax()], of_words.max())
                for place, of_words in zip(batch, chances, strict=True)
            ]
        return [guess for guess in guesses if guess.chance >= SURE]

    @torch.no_grad()
    def chances(self, clips: np.ndarray) -> np.ndarray:
        """(clips, words): that Whisper writes the word and stops. Zero if far from `SURE`."""
        heard = self.encode(clips)
        first = self._next_tokens(heard, [])[:, 0]
        chances = torch.zeros(len(clips), len(self.words))
        for column, spelling in enumerate(self.spellings):
            likely = first[:, spelling[0]] >= SURE
            if likely.any():
                tokens = self._next_tokens(heard[likely], spelling)
                spelled = tokens[:, range(len(spelling)), spelling].prod(1)
                chances[likely, column] = spelled * tokens[:, -1, self.stops].sum(1)
        return chances.numpy()

    def _next_tokens(self, heard: torch.Tensor, written: list[int]) -> torch.Tensor:
        """Probabilities after the prompt, and after each token of `written`."""
        tokens = torch.tensor([self.prompt + written] * len(heard), device=heard.device)
        states = self.model.get_decoder()(tokens, encoder_hidden_states=heard, use_cache=False)
        logits = self.model.proj_out(states.last_hidden_state[:, len(self.prompt) - 1 :])
        return logits.float().softmax(2).cpu()


def _without_syllables(guesses: list[Guess]) -> list[Guess]:
    """Whisper may take each half of a word for the word, though less surely than the whole."""
    wholes = [one for one in guesses if one.end - one.start < TWO_WORDS]

    def is_part(one: Guess, whole: Guess) -> bool:
        return whole.start <= one.start and one.end <= whole.end and whole.chance > one.chance

    return [one for one in guesses if not any(is_part(one, whole) for whole in wholes)]


def _without_overlap(guesses: list[Guess]) -> list[Heard]:
    """Those that pass `SURE` by the most in all."""
    paths: list[list[Guess]] = [[]]

    def best_before(time: float) -> list[Guess]:
        ended = (path for path in paths if not path or path[-1].end <= time)
        return max(ended, key=lambda path: sum(one.chance - SURE for one in path))

    for guess in sorted(guesses):
        paths.append([*best_before(guess.start), guess])
    return [Heard(one.word, (one.start + one.end) / 2 / SAMPLE_RATE) for one in best_before(np.inf)]


def _unclipped(audio: np.ndarray) -> np.ndarray:
    """A generator clips by its last step, a tanh, which can be undone as far as 16 bits allow."""
    is_clipped = np.mean(np.abs(audio) > FULL_SCALE) > CLIPPED_SHARE
    return np.arctanh(np.clip(audio, -0.9999, 0.9999)) if is_clipped else audio


def _clip(audio: np.ndarray, start: int, end: int) -> np.ndarray:
    cut = signal.sosfiltfilt(LESS_HISS, audio[max(0, start - MARGIN) : end + MARGIN])
    return np.pad(0.5 * cut / np.abs(cut).max(), (LEAD, CANVAS - LEAD - len(cut))).astype("float32")
