"""Running a user's function on every stimulus."""

import math
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import PER_MS, Argument, Features
from speechsyntax.io.audio import read_audio
from speechsyntax.io.progress import with_progress
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS, audio_in
from speechsyntax.stimuli.stored import Stimuli, scored_part

CHECKED_CLIPS = 8
# A batch may move a score by these shares of the scores' spread, and of the score itself.
SPREAD_SHARE, ROUNDING = 1e-3, 1e-5


class Clips:
    """The audio of each row of `stimuli`: the same stretch of it as the rivals hear."""

    def __init__(
        self, stimuli: Stimuli, folder: Path, features: Features, trim_db: float | None
    ) -> None:
        self.stimuli, self.features, self.trim_db = stimuli, features, trim_db
        first_places = np.unique(stimuli.rows, return_index=True)[1]
        self.names = [stimuli.names[place] for place in first_places]
        self.by_length = np.argsort(stimuli.utterances.index["frames"], kind="stable").tolist()
        self._files = audio_in(folder)

    def audio(self, row: int) -> np.ndarray:
        audio = read_audio(self._files[self.names[row]], MAX_STIMULUS_SECONDS)
        if self.trim_db is None:
            return audio
        kept = scored_part(self.stimuli.utterances.read(np.array([row]))[0], self.trim_db)
        end_ms = (kept.stop - 1) * self.features.hop_ms + self.features.window_ms
        return audio[kept.start * self.features.hop_ms * PER_MS : end_ms * PER_MS]


class UserFunction:
    """With `arguments`, the function is called with them, and returns the one that scores."""

    def __init__(
        self,
        file: Path,
        name: str,
        arguments: Mapping[str, Argument] | None = None,
        batch_size: int | None = None,
    ) -> None:
        self.address, self.batch_size = f"{file}:{name}", batch_size
        sys.path.insert(0, str(file.parent.resolve()))  # as when Python runs a script
        sys.dont_write_bytecode = True  # a cache can miss an edit made within the same second
        with _users_code(f"{file}: cannot be loaded"):
            defined = runpy.run_path(str(file), run_name="scorer")
        if not callable(defined.get(name)):
            raise UserError(f"{file}: has no function '{name}'. Check its name under scorers.")
        self.function: Callable[..., Any] = defined[name]
        if arguments is not None:
            with _users_code(f"{self.address} failed on its arguments"):
                self.function = defined[name](**arguments)
            if not callable(self.function):
                raise UserError(
                    f"{self.address} has arguments, so it must return the function that scores. "
                    f"It returned {self.function!r:.80}."
                )

    def scores(self, clips: Clips) -> np.ndarray:
        size = self.batch_size or 1
        alone = self._checked_sample(clips, size) if size > 1 else {}
        rows = clips.by_length if size > 1 else range(len(clips.names))  # for less padding
        found: dict[int, float] = {}
        for batch in with_progress(_batches(rows, size), "batches" if size > 1 else "stimuli"):
            found |= self._scored(clips, batch)
        self._refuse_differences(clips, alone, found)
        return np.array([found[row] for row in sorted(found)])

    def _checked_sample(self, clips: Clips, size: int) -> dict[int, float]:
        """Score a few clips alone, then beside clips of other lengths, where padding does most."""
        places = np.unique(np.linspace(0, len(clips.names) - 1, CHECKED_CLIPS, dtype=int))
        sample = [clips.by_length[place] for place in places]
        alone = {row: self._scored(clips, [row])[row] for row in sample}
        mixed = [row for pair in zip(sample, sample[::-1], strict=True) for row in pair]
        together: dict[int, float] = {}
        for batch in _batches(mixed[: len(sample)], size):
            together |= self._scored(clips, batch)
        self._refuse_differences(clips, alone, together)
        return alone

    def _refuse_differences(
        self, clips: Clips, alone: Mapping[int, float], together: Mapping[int, float]
    ) -> None:
        for row, score in alone.items():
            allowed = SPREAD_SHARE * np.std(list(alone.values())) + ROUNDING * abs(score)
            if abs(together[row] - score) > allowed:
                raise UserError(
                    f"{self.address}: its scores depend on the batch. {clips.names[row]} scores "
                    f"{score:.6g} alone, and {together[row]:.6g} beside other clips. Mask the "
                    "padding, keep the clips' order, and compute in float32 with dropout off. "
                    "Or set batch_size to 1."
                )

    def _scored(self, clips: Clips, rows: Sequence[int]) -> dict[int, float]:
        audio, names = [clips.audio(row) for row in rows], [clips.names[row] for row in rows]
        with _users_code(f"{self.address} failed on the stimulus {some_of(names, 3)}"):
            returned = self.function(audio) if self.batch_size else [self.function(audio[0])]
            returned = list(returned) if isinstance(returned, Iterator) else returned
        try:
            by_row = dict(zip(rows, returned, strict=True))
        except (TypeError, ValueError) as error:
            raise UserError(
                f"{self.address} returned {returned!r:.80} for a list of {len(rows)} clip(s). "
                "With a batch_size, it must return one number for each."
            ) from error
        return {row: self._number(value, clips.names[row]) for row, value in by_row.items()}

    def _number(self, returned: Any, stimulus: str) -> float:
        try:
            score = math.nan if isinstance(returned, str | bytes) else float(returned)
        except (TypeError, ValueError, RuntimeError):  # None, or an array of several values
            score = math.nan
        if not math.isfinite(score):
            raise UserError(
                f"{self.address} returned {returned!r:.80} for the stimulus {stimulus}. "
                "It must return one finite number."
            )
        return score


def _batches(rows: Sequence[int], size: int) -> list[Sequence[int]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


@contextmanager
def _users_code(what: str) -> Iterator[None]:
    """An error in it is shown after the user's own lines that led to it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        ours = (__file__, "<frozen runpy>", runpy.__file__)
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename not in ours]
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
        raise UserError(f"{what}. Mend it.\n{''.join(lines).rstrip()}") from error
