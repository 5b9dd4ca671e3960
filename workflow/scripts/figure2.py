from speechsyntax.pipeline.job import running
from speechsyntax.report.apc_figures import figure2
from speechsyntax.settings import Figures

with running() as job:
    style = Figures(**job.settings["figures"])
    figure2(job.folder_of("trajectory"), style, job.folder / "figure2.pdf")
