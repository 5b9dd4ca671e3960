from speechsyntax.pipeline.job import running
from speechsyntax.report.claims import claims_table
from speechsyntax.tables import write_table

with running() as job:
    studies = map(job.optional, ("accuracy", "trajectory", "gan_tables"))
    write_table(claims_table(*studies), job.folder / "claims.csv")
