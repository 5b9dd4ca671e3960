"""Writes gold.csv and frames.bin. The folder opens as `Stimuli`."""

from pathlib import Path

from speechsyntax.config.schema import Features, Task
from speechsyntax.stimuli.extract import extract_stimuli
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job


@job
def main(
    source: Path | None, task: Task, split: str, features: Features, files: Files, out: Path
) -> None:
    gold = gold_file(source, files, task, split)
    extract_stimuli(gold, gold.parent, features, out)
