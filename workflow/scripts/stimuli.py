from speechsyntax.benchmark.stimuli import extract_stimuli
from speechsyntax.pipeline.job import running
from speechsyntax.pipeline.sources import gold_of
from speechsyntax.settings import Features

with running() as job:
    extract_stimuli(gold_of(job), Features(**job.settings["features"]), job.folder)
