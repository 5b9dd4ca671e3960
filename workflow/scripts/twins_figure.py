"""The differences, beside an example of each test."""

from speechsyntax.config.schema import Figures
from pathlib import Path
from speechsyntax.twins.about import TwinsAbout
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake
from speechsyntax.figures.twins import twins_figure


@result(snakemake)
def main(table: Path, about: TwinsAbout, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages([twins_figure(read_result(table), about, style)], figure, pictures)
