from speechsyntax.papers.kando_miyao.figures import figure1
from speechsyntax.settings.schema import Figures
from speechsyntax.store.job import running

with running() as job:
    style = Figures(**job.settings["figures"])
    figure1(job.folder_of("accuracy"), style, job.folder / "figure1.pdf")
