"""From sentences to ordinary audio: a folder of speech, and a benchmark with its gold file."""

from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.config.schema import PER_MS
from speechsyntax.io.tables import read_text, write_table
from speechsyntax.io.wav import write_wav
from speechsyntax.stimuli.gold import SYNTACTIC
from speechsyntax.twins import grammar, marked
from speechsyntax.twins.lexicon import Lexicon, Words
from speechsyntax.twins.takes import Clips

EDGE_MS = 100  # of silence, before and after a sentence
PAUSE_MS = 30  # between words
PEAK = 0.8


def write_corpus(
    lexicon: Lexicon, clips: Clips, is_twin: bool, folder: Path, is_marked: bool = False
) -> None:
    """One language's speech. Both have the same file names, so are split and shuffled alike."""
    sentences_in = marked.training_sentences if is_marked else grammar.training_sentences
    lines = []
    for take in _take_numbers(clips):
        for number, versions in enumerate(sentences_in(lexicon, take)):
            sentence = versions.twin if is_twin else versions.language
            name = f"take{take:02d}_{number:04d}"
            write_wav(folder / "data" / f"{name}.wav", spliced(sentence, clips, take))
            lines.append(f"{name} {' '.join(sentence)}\n")
    (folder / "transcripts.txt").write_text("".join(lines), encoding="utf-8")


def read_transcripts(folder: Path) -> list[list[str]]:
    lines = read_text(folder / "transcripts.txt").splitlines()
    return [line.split()[1:] for line in lines]


def write_stimuli(lexicon: Lexicon, clips: Clips, folder: Path, is_marked: bool = False) -> None:
    """The language's sentence counts as correct. Each take stands as one of the gold's voices."""
    pairs = list(marked.tested_pairs(lexicon) if is_marked else grammar.tested_pairs(lexicon))
    rows = []
    for take in _take_numbers(clips):
        voice = f"take{take:02d}"
        for number, (cell, versions) in enumerate(pairs):
            for side, sentence in versions._asdict().items():
                name, correct = f"{voice}_{number:04d}_{side}", int(side == "language")
                write_wav(folder / f"{name}.wav", spliced(sentence, clips, take))
                cells = number, name, voice, cell.phenomenon, correct, " ".join(sentence)
                sampled = marked.sampled_words(sentence, lexicon) if is_marked else {}
                rows.append(dict(zip(SYNTACTIC, cells, strict=True)) | sampled)
    write_table(pd.DataFrame(rows), folder / "gold.csv")


def spliced(sentence: Words, clips: Clips, take: int) -> np.ndarray:
    """A word that has run out of takes starts again from its first."""
    pause, parts = np.zeros(PAUSE_MS * PER_MS), []
    for word in sentence:
        parts += [PEAK * clips[word][take % len(clips[word])], pause]
    return np.pad(np.concatenate(parts[:-1]), EDGE_MS * PER_MS)


def _take_numbers(clips: Clips) -> range:
    return range(max(map(len, clips.values())))
