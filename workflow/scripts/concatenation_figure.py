from speechsyntax.papers.begus_lu_wang.figure import concatenation_figure
from speechsyntax.settings.schema import Figures
from speechsyntax.store.job import running

with running() as job:
    style = Figures(**job.settings["figures"])
    concatenation_figure(job.folder_of("gan_tables"), style, job.folder / "concatenation.pdf")
