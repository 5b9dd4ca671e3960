from speechsyntax.pipeline.job import running
from speechsyntax.report.page import write_report
from speechsyntax.settings import Figures

with running() as job:
    write_report(job.optional, Figures(**job.settings["figures"]), job.folder / "report.html")
