"""How far each learner carries an agreement, and which other rules it follows."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.agreement import agreement_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.figures.twins import twins_figure
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.twins.about import TwinsAbout


@result
def main(table: Path, about: TwinsAbout, style: Figures, figure: Path, pictures: Path) -> None:
    rows = read_result(table)
    is_marked = rows.words_between.notna()
    pages = [agreement_figure(rows[is_marked], about.marked, style)] if about.marked else []
    pages.append(twins_figure(rows[~is_marked], about.unmarked, style))
    save_pages(pages, figure, pictures)
