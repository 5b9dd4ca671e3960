from speechsyntax.sources.demo_sentences import write_pairs
from speechsyntax.store.job import running

with running() as job:
    write_pairs(job.settings["split"], job.settings["pairs"], job.folder / "pairs.csv")
