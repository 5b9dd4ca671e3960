"""The learners against their controls."""

from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.config.schema import Figures
from speechsyntax.papers.kando_miyao.setup import ForFigures
from pathlib import Path
from speechsyntax.figures.controls import controls_figure
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake


@result(snakemake)
def main(table: Path, profiles: Path, about: About, shown: ForFigures, style: Figures, figure: Path, pictures: Path) -> None:
    pages = controls_figure(read_result(table), read_result(profiles), about, shown.n, style)
    save_pages(pages, figure, pictures)
