"""The second listener: a pretrained recogniser that spells, and has never heard the run's tokens.

It is told only how the words are written.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.gan.listening.bursts import envelope
from speechsyntax.gan.listening.transcripts import SILENCE, SILENT_PEAK, UNINTELLIGIBLE
from speechsyntax.gan.listening.word_loop import WordLoop
from speechsyntax.sources.model_loading import loaded

WORST_MISFIT = 3.0  # set on real words and reversed ones, not on any generator's sound
QUIET = 10 ** (-40 / 20)
MARGIN = round(0.15 * SAMPLE_RATE)  # without it, first and last sounds are missed
LENGTH_STEP = SAMPLE_RATE // 8
BATCH = 16
NEEDED = "gan.recogniser must be a CTC model of letters, with its tokenizer."


class Recogniser:
    def __init__(self, folder: Path, words: Sequence[str], device: torch.device) -> None:
        self.processor = loaded(transformers.AutoProcessor, folder, NEEDED)
        self.model = loaded(transformers.AutoModelForCTC, folder, NEEDED).to(device)
        tokenizer = self.processor.tokenizer
        letters = {letter.lower(): label for letter, label in tokenizer.get_vocab().items()}
        spellings = {
            word: [letters.get(letter, tokenizer.unk_token_id) for letter in word] for word in words
        }
        space = letters.get("|", tokenizer.pad_token_id)
        self.loop = WordLoop(spellings, tokenizer.pad_token_id, space)

    def transcribe(self, outputs: np.ndarray) -> list[str]:
        transcripts = [SILENCE] * len(outputs)
        # Padding would change what the model hears, so only clips of one length share a batch.
        by_length: dict[int, dict[int, np.ndarray]] = defaultdict(dict)
        for row in np.flatnonzero(np.abs(outputs).max(1) >= SILENT_PEAK).tolist():
            clip = _framed(outputs[row])
            by_length[len(clip)][row] = clip
        for clips in by_length.values():
            for start in range(0, len(clips), BATCH):
                rows = list(clips)[start : start + BATCH]
                guesses = self._guesses([clips[row] for row in rows])
                for row, of_row in zip(rows, guesses, strict=True):
                    transcripts[row] = self._transcript(of_row)
        return transcripts

    @torch.no_grad()
    def _guesses(self, clips: list[np.ndarray]) -> np.ndarray:
        inputs = self.processor(clips, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        return self.model(**inputs.to(self.model.device)).logits.log_softmax(2).cpu().numpy()

    def _transcript(self, guesses: np.ndarray) -> str:
        heard = self.loop.decode(guesses)
        is_clear = heard and all(found.misfit < WORST_MISFIT for found in heard)
        return " ".join(found.word for found in heard) if is_clear else UNINTELLIGIBLE


def _framed(audio: np.ndarray) -> np.ndarray:
    """From the first sound to the last, with a margin, and rounded up to one of few lengths."""
    level = envelope(audio)
    first, last = np.flatnonzero(level >= QUIET * level.max())[[0, -1]]
    rounding = (first - last - 2 * MARGIN - 1) % LENGTH_STEP
    return np.pad(audio[first : last + 1], (MARGIN, MARGIN + rounding)).astype(np.float32)
