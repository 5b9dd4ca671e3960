"""Accuracy against the layer."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.figures.probes import probes_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.io.tables import read_result
from speechsyntax.probes.about import ProbeStudy
from speechsyntax.store.results import result


@result
def main(table: Path, study: ProbeStudy, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages(probes_figure(read_result(table), study, style), figure, pictures)
