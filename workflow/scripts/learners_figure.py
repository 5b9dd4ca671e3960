"""Every learner beside its rivals and the ceiling."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.learners import learners_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.io.tables import read_result
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.papers.kando_miyao.setup import ForFigures
from speechsyntax.store.results import result


@result
def main(
    table: Path,
    about: About,
    ceiling: list[Path],
    shown: ForFigures,
    style: Figures,
    figure: Path,
    pictures: Path,
) -> None:
    heard = read_result(ceiling[0]) if ceiling else None
    pages = learners_figure(read_result(table), about, heard, shown.n, shown.further, style)
    save_pages(pages, figure, pictures)
