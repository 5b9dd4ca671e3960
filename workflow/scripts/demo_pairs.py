from speechsyntax.demo.sentences import write_pairs
from speechsyntax.pipeline.job import running

with running() as job:
    write_pairs(job.settings["split"], job.settings["pairs"], job.folder / "pairs.csv")
