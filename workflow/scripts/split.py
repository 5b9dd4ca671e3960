from speechsyntax.corpora.split import split_corpus
from speechsyntax.pipeline.job import running

with running() as job:
    split_corpus(shards=job.all_of("shards"), folder=job.folder, **job.settings)
