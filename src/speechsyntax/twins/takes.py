"""Each word's takes, that is its recordings: some for training, and others for the tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.corpora.inventory import DUPLICATE
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import Token, load_tokens, read_tokens, save_tokens
from speechsyntax.twins.lexicon import Lexicon

LONGEST_WORD_SECONDS = 2
TEST_SHARE = 1 / 4
TRAINING, TESTS, BOTH = "used in training", "used in the tests", "used in training and the tests"
FATE_COLUMNS = ("word", "fate", "recordings")
Clips = dict[str, list[np.ndarray]]  # by word
Fates = Counter[tuple[str, str]]  # how many recordings of a word met a fate


class Takes:
    """A word with a single take is tested in the take that was heard."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        clips: Clips = defaultdict(list)
        for token in sorted(tokens, key=lambda token: token.source):
            clips[token.word].append(token.audio)
        self.training: Clips = {}
        self.tests: Clips = {}
        self.fates: Fates = Counter()
        for word, takes in clips.items():
            held_out = max(1, int(TEST_SHARE * len(takes)))
            self.training[word], self.tests[word] = takes[:-held_out] or takes, takes[-held_out:]
            shares = {TRAINING: len(takes) - held_out, TESTS: held_out} if takes[1:] else {BOTH: 1}
            self.fates.update({(word, fate): count for fate, count in shares.items()})


def load_takes(folder: Path) -> Takes:
    return Takes(load_tokens(folder / "tokens.npz"))


def cut_takes(root: Path, files: list[str], lexicon: Lexicon, folder: Path) -> None:
    way_out = "Replace those recordings in twins.path, or remove the word's folder."
    tokens, dropped = read_tokens(root, files, lexicon.words, way_out)
    kept, seen = [], set()
    for token in tokens:
        if len(token.audio) > LONGEST_WORD_SECONDS * SAMPLE_RATE:
            dropped[token.word, f"over {LONGEST_WORD_SECONDS} s of sound"] += 1
        elif token.audio.tobytes() in seen:  # or a test's take could be one that was heard
            dropped[token.word, DUPLICATE] += 1
        else:
            seen.add(token.audio.tobytes())
            kept.append(token)
    if lost := sorted(set(lexicon.words) - {token.word for token in kept}):
        raise UserError(
            f"{root}: every recording of {some_of(lost)} is a copy of another word's, or has over "
            f"{LONGEST_WORD_SECONDS} s of sound and so is not one word. {way_out}"
        )
    save_tokens(folder / "tokens.npz", kept)
    rows = [(*fate, count) for fate, count in (Takes(kept).fates + dropped).items()]
    write_table(pd.DataFrame(rows, columns=list(FATE_COLUMNS)), folder / "takes.csv")
