from speechsyntax.report.page import write_report
from speechsyntax.settings.schema import Figures
from speechsyntax.store.job import running

with running() as job:
    write_report(job.optional, Figures(**job.settings["figures"]), job.folder / "report.html")
