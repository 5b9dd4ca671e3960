from speechsyntax.features.split import split_corpus
from speechsyntax.store.job import running

with running() as job:
    split_corpus(shards=job.all_of("shards"), folder=job.folder, **job.settings)
