"""Running a user's function on every stimulus."""

import math
import runpy
import sys
import traceback
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import PER_MS, Features
from speechsyntax.io.audio import read_audio
from speechsyntax.io.progress import with_progress
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS, audio_in
from speechsyntax.stimuli.stored import Stimuli, scored_part


class UserFunction:
    def __init__(self, file: Path, name: str) -> None:
        self.address = f"{file}:{name}"
        sys.path.insert(0, str(file.parent.resolve()))  # as when Python runs a script
        sys.dont_write_bytecode = True  # a cache can miss an edit made within the same second
        try:
            defined = runpy.run_path(str(file), run_name="scorer")
        except (Exception, SystemExit) as error:
            raise UserError(f"{file}: cannot be loaded. Mend it.\n{_traced(error)}") from error
        if not callable(defined.get(name)):
            raise UserError(f"{file}: has no function '{name}'. Check its name under scorers.")
        self.function = defined[name]

    def scores(
        self, stimuli: Stimuli, folder: Path, features: Features, trim_db: float | None
    ) -> np.ndarray:
        """For each row of `stimuli`. It hears the same stretch of each clip as its rivals do."""
        files, first_places = audio_in(folder), np.unique(stimuli.rows, return_index=True)[1]
        scores = np.zeros(len(first_places))
        names = [stimuli.names[place] for place in first_places]
        for row, name in enumerate(with_progress(names, "stimuli")):
            audio = read_audio(files[name], MAX_STIMULUS_SECONDS)
            if trim_db is not None:
                kept = scored_part(stimuli.utterances.read(np.array([row]))[0], trim_db)
                end_ms = (kept.stop - 1) * features.hop_ms + features.window_ms
                audio = audio[kept.start * features.hop_ms * PER_MS : end_ms * PER_MS]
            scores[row] = self._score(audio, name)
        return scores

    def _score(self, audio: np.ndarray, stimulus: str) -> float:
        try:
            returned = self.function(audio)
        except (Exception, SystemExit) as error:
            raise UserError(
                f"{self.address} failed on the stimulus {stimulus}. Mend it.\n{_traced(error)}"
            ) from error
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


def _traced(error: BaseException) -> str:
    """The error, after the user's own lines that led to it."""
    ours = (__file__, "<frozen runpy>", runpy.__file__)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename not in ours]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()
