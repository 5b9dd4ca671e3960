from speechsyntax.pipeline.job import running
from speechsyntax.report.gan_figure import concatenation_figure
from speechsyntax.settings import Figures

with running() as job:
    style = Figures(**job.settings["figures"])
    concatenation_figure(job.folder_of("gan_tables"), style, job.folder / "concatenation.pdf")
