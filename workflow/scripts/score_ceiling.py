"""Writes scores.txt, transcripts.csv, and english.csv: the phenomena that it applies to."""

from pathlib import Path

from speechsyntax.config.schema import Compute, Task
from speechsyntax.models.ceiling.model import score_ceiling
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    source: Path | None,
    recogniser: Path,
    text_model: Path,
    task: Task,
    split: str,
    files: Files,
    compute: Compute,
    out: Path,
) -> None:
    gold = gold_file(source, files, task, split)
    score_ceiling(gold, recogniser / "model", text_model / "model", compute, out)
