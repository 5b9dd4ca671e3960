"""Finding stimuli among a corpus's files by their sound, whatever their format, rate or level."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.io.audio import declared_seconds, read_audio
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS

SKETCH_SIZE = 128
# Two sketches correlate as their waveforms do, give or take 0.09. Unrelated speech gives 0.
SAME_SOUND = 0.8
PADDING_SECONDS = 0.1  # that a codec may add at the end
CHUNK_ROWS = 256


class Sounds(NamedTuple):
    files: list[str]  # from short to long
    seconds: np.ndarray
    sketches: np.ndarray


def stimuli_in(files: Sequence[str], stimuli: Sequence[str]) -> list[str]:
    """Those of `files` that hold the same waveform as one of `stimuli`."""
    lengths, theirs = short_ones(tuple(files)), _heard(stimuli)
    longest = theirs.seconds.max(initial=0) + 1  # headers can be rough
    ours, found = _heard([file for file, seconds in lengths.items() if seconds < longest]), []
    for start in range(0, len(ours.files), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        bounds = ours.seconds[rows][[0, -1]] + [-PADDING_SECONDS, PADDING_SECONDS]
        near = slice(*np.searchsorted(theirs.seconds, bounds))
        row, other = np.nonzero(abs(ours.sketches[rows] @ theirs.sketches[near].T) > SAME_SOUND)
        is_as_long = abs(ours.seconds[rows][row] - theirs.seconds[near][other]) < PADDING_SECONDS
        found += [ours.files[start + place] for place in np.unique(row[is_as_long])]
    return sorted(found)


@lru_cache(maxsize=1)  # each set of stimuli asks about the same corpus
def short_ones(files: tuple[str, ...]) -> dict[str, float]:
    """The seconds of those that could be a stimulus."""
    lengths = {}
    for file in files:
        with suppress(BrokenFileError):  # its job names it
            lengths[file] = declared_seconds(Path(file))
    return {file: seconds for file, seconds in lengths.items() if seconds < MAX_STIMULUS_SECONDS}


def _heard(files: Sequence[str]) -> Sounds:
    random = np.random.default_rng(0)
    signs = random.choice(np.array([-1, 1], np.float32), (MAX_STIMULUS_SECONDS + 1) * SAMPLE_RATE)
    heard = []
    for file in files:
        try:
            audio = read_audio(Path(file), MAX_STIMULUS_SECONDS)
        except BrokenFileError:
            continue
        # A random projection, so that 100,000 stimuli can be compared at once.
        mixed = (audio - audio.mean()) * signs[: len(audio)]
        sketch = np.pad(mixed, (0, -len(mixed) % SKETCH_SIZE)).reshape(-1, SKETCH_SIZE).sum(0)
        heard.append((len(audio) / SAMPLE_RATE, file, sketch / (np.linalg.norm(sketch) or 1)))
    heard.sort(key=lambda sound: sound[0])
    return Sounds(
        [file for _, file, _ in heard],
        np.array([seconds for seconds, _, _ in heard]),
        np.array([sketch for _, _, sketch in heard], np.float32).reshape(-1, SKETCH_SIZE),
    )
