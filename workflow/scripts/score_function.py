"""Writes scores.txt. `code` is a hash of the function's files, for the key alone."""

import logging
from contextlib import chdir
from pathlib import Path

from speechsyntax.config.schema import Features, Task
from speechsyntax.models.users.function import UserFunction
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job
from speechsyntax.store.results import move_results_that_differ

log = logging.getLogger("speechsyntax")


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
    afresh: bool,
    files: Files,
    out: Path,
) -> None:
    if afresh:
        log.warning(
            "It is scored again in every run. To keep its scores, list the files that it reads: "
            f"{{function: '{file}:{function}', files: [weights.pt]}}"
        )
    # Whole paths, since the function may change the working folder.
    stored = Stimuli(stimuli.absolute())
    audio = gold_file(source, files, task, split).parent.absolute()
    with chdir("."):
        scorer = UserFunction(Path(file), function)
        scores = scorer.scores(stored, audio, features, trim_silence_db)
    stored.write_scores(scores, out)
    if afresh:
        move_results_that_differ(out)
