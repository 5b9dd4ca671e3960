from speechsyntax.pipeline.job import running
from speechsyntax.report.controls_figure import controls_figure
from speechsyntax.settings import Figures

with running() as job:
    style = Figures(**job.settings["figures"])
    controls_figure(
        job.folder_of("accuracy"), job.settings["n"], style, job.folder / "controls.pdf"
    )
