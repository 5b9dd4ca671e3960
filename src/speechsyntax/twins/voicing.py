"""Synthetic words, laid out as a user's recordings are: a folder for each word."""

import random
from collections.abc import Sequence
from pathlib import Path

from speechsyntax.io.progress import with_progress
from speechsyntax.io.wav import write_wav
from speechsyntax.sources.voices import Voice


def voice_words(voices: Sequence[Voice], words: Sequence[str], takes: int, root: Path) -> None:
    """Each take is one of the voices at another pace and pitch."""
    chance = random.Random(0)
    texts = [{word: _without_babble(voice, word) for word in words} for voice in voices[:takes]]
    for take in with_progress(range(takes), "takes"):
        speaker = take % len(voices)
        slowness, pitch = chance.uniform(0.8, 1.1), chance.uniform(0.92, 1.08)
        for word, text in texts[speaker].items():
            write_wav(root / word / f"{take:03d}.wav", voices[speaker].say(text, slowness, pitch))


def _without_babble(voice: Voice, word: str) -> str:
    """With whichever of a comma or a full stop is said faster: a voice may babble on after one."""
    return min((f"{word},", f"{word}."), key=lambda text: len(voice.say(text)))
