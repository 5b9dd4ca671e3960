from speechsyntax.io.tables import write_table
from speechsyntax.report.claims import claims_table
from speechsyntax.store.job import running

with running() as job:
    studies = map(job.optional, ("accuracy", "trajectory", "gan_tables"))
    write_table(claims_table(*studies), job.folder / "claims.csv")
