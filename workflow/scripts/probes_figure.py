"""Accuracy against the layer."""

from speechsyntax.config.schema import Figures
from pathlib import Path
from speechsyntax.probes.about import ProbeStudy
from speechsyntax.figures.probes import probes_figure
from speechsyntax.io.tables import read_result
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake


@result(snakemake)
def main(table: Path, study: ProbeStudy, style: Figures, figure: Path, pictures: Path) -> None:
    save_pages(probes_figure(read_result(table), study, style), figure, pictures)
