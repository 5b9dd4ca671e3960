"""The learners against their controls."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.controls import controls_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.io.tables import read_result
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.papers.kando_miyao.setup import ForFigures
from speechsyntax.store.results import result


@result
def main(
    table: Path,
    profiles: Path,
    about: About,
    shown: ForFigures,
    style: Figures,
    figure: Path,
    pictures: Path,
) -> None:
    pages = controls_figure(read_result(table), read_result(profiles), about, shown.n, style)
    save_pages(pages, figure, pictures)
