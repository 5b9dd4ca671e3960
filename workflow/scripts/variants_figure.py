"""The variants side by side."""

from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.config.schema import Figures
from pathlib import Path
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake
from speechsyntax.figures.variants import variants_figure


@result(snakemake)
def main(table: Path, about: About, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages(variants_figure(read_result(table), about, style), figure, pictures)
