from speechsyntax.papers.kando_miyao.controls_figure import controls_figure
from speechsyntax.settings.schema import Figures
from speechsyntax.store.job import running

with running() as job:
    style = Figures(**job.settings["figures"])
    controls_figure(
        job.folder_of("accuracy"), job.settings["n"], style, job.folder / "controls.pdf"
    )
