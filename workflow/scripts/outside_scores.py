import shutil

from speechsyntax.evaluation.score_files import read_wins
from speechsyntax.stimuli.gold import read_gold
from speechsyntax.store.job import running

with running() as job:
    read_wins(job.file, read_gold(job.folder_of("stimuli") / "gold.csv"))  # refuses a faulty file
    shutil.copyfile(job.file, job.folder / "scores.txt")
