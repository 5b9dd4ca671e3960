import shutil

from speechsyntax.benchmark.gold import read_gold
from speechsyntax.benchmark.score_files import read_wins
from speechsyntax.pipeline.job import running

with running() as job:
    read_wins(job.file, read_gold(job.folder_of("stimuli") / "gold.csv"))  # refuses a faulty file
    shutil.copyfile(job.file, job.folder / "scores.txt")
