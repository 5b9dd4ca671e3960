"""From sentences to ordinary audio: a folder of speech, and a benchmark with its gold file."""

from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.config.schema import PER_MS
from speechsyntax.io.tables import read_text, write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.stimuli.gold import SYNTACTIC
from speechsyntax.twins.grammar import tested_pairs, training_sentences
from speechsyntax.twins.lexicon import Lexicon, Words
from speechsyntax.twins.takes import Clips

EDGE_MS = 100  # of silence, before and after a sentence
PAUSE_MS = 30  # between words
PEAK = 0.8


def write_corpus(lexicon: Lexicon, clips: Clips, is_twin: bool, folder: Path) -> None:
    """One language's speech. Both have the same file names, so are split and shuffled alike."""
    lines = []
    for take in _take_numbers(clips):
        for number, versions in enumerate(training_sentences(lexicon, take)):
            sentence = versions.twin if is_twin else versions.language
            name = f"take{take:02d}_{number:04d}"
            write_wav(folder / "data" / f"{name}.wav", spliced(sentence, clips, take))
            lines.append(f"{name} {' '.join(sentence)}\n")
    (folder / "transcripts.txt").write_text("".join(lines), encoding="utf-8")


def read_transcripts(folder: Path) -> list[list[str]]:
    lines = read_text(folder / "transcripts.txt").splitlines()
    return [line.split()[1:] for line in lines]


def write_stimuli(lexicon: Lexicon, clips: Clips, folder: Path) -> None:
    """The language's sentence counts as correct. Each take stands as one of the gold's voices."""
    rows = []
    for take in _take_numbers(clips):
        voice = f"take{take:02d}"
        for number, (cell, versions) in enumerate(tested_pairs(lexicon)):
            for side, sentence in versions._asdict().items():
                name, correct = f"{voice}_{number:04d}_{side}", int(side == "language")
                write_wav(folder / f"{name}.wav", spliced(sentence, clips, take))
                rows.append((number, name, voice, cell.phenomenon, correct, " ".join(sentence)))
    write_table(pd.DataFrame(rows, columns=list(SYNTACTIC)), folder / "gold.csv")


def spliced(sentence: Words, clips: Clips, take: int) -> np.ndarray:
    """A word that has run out of takes starts again from its first."""
    pause, parts = np.zeros(PAUSE_MS * PER_MS), []
    for word in sentence:
        parts += [PEAK * clips[word][take % len(clips[word])], pause]
    return np.pad(np.concatenate(parts[:-1]), EDGE_MS * PER_MS)


def _take_numbers(clips: Clips) -> range:
    return range(max(map(len, clips.values())))
