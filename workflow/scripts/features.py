from speechsyntax.features.extract import extract_shard
from speechsyntax.plan.sources import recordings_of
from speechsyntax.settings.schema import Features
from speechsyntax.store.job import running

with running() as job:
    settings = Features(**job.settings["features"])
    extract_shard(job.folder_of("segments"), recordings_of(job), settings, job.folder)
