"""Writes scores.txt. `code` is a hash of the function's files, for the key alone."""

from pathlib import Path

from speechsyntax.config.schema import Features, Task
from speechsyntax.models.users.function import UserFunction
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    stimuli: Path,
    source: Path | None,
    task: Task,
    split: str,
    file: str,
    function: str,
    code: str,
    trim_silence_db: float | None,
    features: Features,
    files: Files,
    out: Path,
) -> None:
    # Whole paths, since the function may change the working folder.
    stored, out = Stimuli(stimuli.absolute()), out.absolute()
    audio = gold_file(source, files, task, split).parent.absolute()
    scores = UserFunction(Path(file), function).scores(stored, audio, features, trim_silence_db)
    stored.write_scores(scores, out)
