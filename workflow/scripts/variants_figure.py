"""The variants side by side."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.learners import variants_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.io.tables import read_result
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.store.results import result


@result
def main(table: Path, about: About, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages(variants_figure(read_result(table), about, style), figure, pictures)
