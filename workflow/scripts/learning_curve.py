"""Accuracy against the hours heard."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.evaluation.outcomes import load_sets
from speechsyntax.figures.learning_curve import Curves
from speechsyntax.figures.style import save_pages
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.papers.kando_miyao.setup import ForFigures
from speechsyntax.store.results import result


@result
def main(
    outcomes: Path,
    losses: Path,
    about: About,
    shown: ForFigures,
    style: Figures,
    figure: Path,
    pictures: Path,
    table: Path,
) -> None:
    curves = Curves(load_sets(outcomes), read_result(losses), about, shown.epochs, shown.max_steps)
    write_table(curves.table, table)
    save_pages(curves.pages(shown.n, style), figure, pictures)
