from speechsyntax.pipeline.job import running
from speechsyntax.report.apc_figures import figure1
from speechsyntax.settings import Figures

with running() as job:
    style = Figures(**job.settings["figures"])
    figure1(job.folder_of("accuracy"), style, job.folder / "figure1.pdf")
