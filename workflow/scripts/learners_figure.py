"""Every learner beside its rivals and the ceiling."""

from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.config.schema import Figures
from speechsyntax.papers.kando_miyao.setup import ForFigures
from pathlib import Path
from speechsyntax.figures.learners import learners_figure
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake


@result(snakemake)
def main(table: Path, about: About, ceiling: list[Path], shown: ForFigures, style: Figures, figure: Path, pictures: Path) -> None:
    heard = read_result(ceiling[0]) if ceiling else None
    pages = learners_figure(read_result(table), about, heard, shown.n, shown.further, style)
    save_pages(pages, figure, pictures)
