"""Writes gold.csv and frames.bin. The folder opens as `Stimuli`."""

from collections.abc import Sequence
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Features, Task
from speechsyntax.stimuli.by_sound import stimuli_in
from speechsyntax.stimuli.extract import extract_stimuli
from speechsyntax.stimuli.locate import audio_in, gold_file
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    source: Path | None,
    task: Task,
    split: str,
    features: Features,
    files: Files,
    out: Path,
    unchecked: Sequence[str] = (),
) -> None:
    """`unchecked` are recordings that were planned for training before these stimuli existed."""
    gold = gold_file(source, files, task, split)
    if unchecked and (found := stimuli_in(unchecked, [*map(str, audio_in(gold.parent).values())])):
        raise UserError(
            f"A corpus holds {len(found):,} of these stimuli: {some_of(found, 3)}. "
            "Run again, and they will be left out of it."
        )
    extract_stimuli(gold, gold.parent, features, out)
