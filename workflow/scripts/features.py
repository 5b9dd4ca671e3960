from speechsyntax.features.extract import extract_shard
from speechsyntax.pipeline.job import running
from speechsyntax.pipeline.sources import recordings_of
from speechsyntax.settings import Features

with running() as job:
    settings = Features(**job.settings["features"])
    extract_shard(job.folder_of("segments"), recordings_of(job), settings, job.folder)
