"""Writes scores.txt. `code` is the hash of the function's `file`, and of those that it `reads`."""

import logging
from contextlib import chdir
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Argument, Features, Task
from speechsyntax.models.users.family import code_of
from speechsyntax.models.users.function import Clips, UserFunction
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
    reads: tuple[str, ...] = (),
    arguments: dict[str, Argument] | None = None,
    batch_size: int | None = None,
) -> None:
    def check_files() -> None:
        if code_of(file, reads) != code:
            raise UserError(
                f"{file}, or a file that it reads, changed during this run. Run again. "
                "A folder that it writes to must be in neither its files nor its arguments."
            )

    check_files()
    if afresh:
        log.warning(
            "It is scored again in every run. To keep its scores, list the files that it reads: "
            f"{{function: '{file}:{function}', files: [weights.pt]}}"
        )
    # Whole paths, since the function may change the working folder.
    stored = Stimuli(stimuli.absolute())
    audio = gold_file(source, files, task, split).parent.absolute()
    with chdir("."):
        scorer = UserFunction(Path(file), function, arguments, batch_size)
        scores = scorer.scores(Clips(stored, audio, features, trim_silence_db))
    check_files()
    stored.write_scores(scores, out)
    if afresh:
        move_results_that_differ(out)
