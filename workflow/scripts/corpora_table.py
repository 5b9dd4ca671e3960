from speechsyntax.corpora.accounting import corpora_table
from speechsyntax.pipeline.job import running
from speechsyntax.tables import write_table

with running() as job:
    kinds = job.settings["kinds"]
    splits = dict(zip(kinds, job.all_of("splits"), strict=True))
    write_table(corpora_table(splits, kinds, job.settings["files"]), job.folder / "corpora.csv")
