"""The differences, beside an example of each test."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.style import save_pages
from speechsyntax.figures.twins import twins_figure
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.twins.about import TwinsAbout


@result
def main(table: Path, about: TwinsAbout, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages([twins_figure(read_result(table), about, style)], figure, pictures)
