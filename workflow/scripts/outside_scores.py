"""Writes scores.txt, a copy of the user's file."""

import shutil
from pathlib import Path

from speechsyntax.evaluation.score_files import read_trials
from speechsyntax.stimuli.gold import read_gold
from speechsyntax.store.input_files import Files, first_of
from speechsyntax.store.job import job


@job
def main(stimuli: Path, files: Files, out: Path) -> None:
    read_trials(first_of(files), read_gold(stimuli / "gold.csv"))  # refuses a faulty file
    shutil.copyfile(first_of(files), out / "scores.txt")
