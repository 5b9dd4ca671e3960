"""Writes scores.txt, transcripts.csv, and english.csv: the phenomena that it applies to."""

from speechsyntax.config.schema import Compute
from speechsyntax.store.input_files import Files
from pathlib import Path
from speechsyntax.config.schema import Task
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.store.job import job
from speechsyntax.models.ceiling.model import score_ceiling


@job
def main(source: Path | None, recogniser: Path, text_model: Path, task: Task, split: str, files: Files, compute: Compute, out: Path) -> None:
    gold = gold_file(source, files, task, split)
    score_ceiling(gold, recogniser / "model", text_model / "model", compute, out)
