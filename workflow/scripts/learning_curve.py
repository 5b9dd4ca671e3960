"""Accuracy against the hours heard."""

from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.figures.learning_curve import Curves
from speechsyntax.config.schema import Figures
from speechsyntax.papers.kando_miyao.setup import ForFigures
from pathlib import Path
from speechsyntax.evaluation.outcomes import load_sets
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake
from speechsyntax.io.tables import write_table


@result(snakemake)
def main(outcomes: Path, losses: Path, about: About, shown: ForFigures, style: Figures, figure: Path, pictures: Path, table: Path) -> None:
    curves = Curves(load_sets(outcomes), read_result(losses), about, shown.epochs, shown.max_steps)
    write_table(curves.table, table)
    save_pages(curves.pages(shown.n, style), figure, pictures)
