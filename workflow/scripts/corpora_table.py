from speechsyntax.corpora.accounting import corpora_table
from speechsyntax.io.tables import write_table
from speechsyntax.store.job import running

with running() as job:
    kinds = job.settings["kinds"]
    splits = dict(zip(kinds, job.all_of("splits"), strict=True))
    write_table(corpora_table(splits, kinds, job.settings["files"]), job.folder / "corpora.csv")
