from speechsyntax.corpora.segments import save_segments, segment_table
from speechsyntax.pipeline.job import running
from speechsyntax.pipeline.sources import corpus_of, recordings_of

with running() as job:
    save_segments(job.folder, *segment_table(corpus_of(job), recordings_of(job)))
