from speechsyntax.corpora.segments import save_segments, segment_table
from speechsyntax.plan.sources import corpus_of, recordings_of
from speechsyntax.store.job import running

with running() as job:
    save_segments(job.folder, *segment_table(corpus_of(job), recordings_of(job)))
