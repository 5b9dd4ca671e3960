from speechsyntax.papers.kando_miyao.figures import figure2
from speechsyntax.settings.schema import Figures
from speechsyntax.store.job import running

with running() as job:
    style = Figures(**job.settings["figures"])
    figure2(job.folder_of("trajectory"), style, job.folder / "figure2.pdf")
