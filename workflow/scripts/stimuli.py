from speechsyntax.plan.sources import gold_of
from speechsyntax.settings.schema import Features
from speechsyntax.stimuli.extract import extract_stimuli
from speechsyntax.store.job import running

with running() as job:
    extract_stimuli(gold_of(job), Features(**job.settings["features"]), job.folder)
