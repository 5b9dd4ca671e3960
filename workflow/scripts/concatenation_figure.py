"""The GAN study's figure and its WAVs."""

from speechsyntax.config.schema import Figures
from speechsyntax.papers.begus_lu_wang.about import GanStudy
from pathlib import Path
from speechsyntax.figures.concatenation import concatenation_figure
import pandas as pd
from speechsyntax.store.results import result
from speechsyntax.figures.style import save_pages
from snakemake.script import snakemake


@result(snakemake)
def main(study: GanStudy, tables: list[Path], all_outputs: Path, style: Figures, figure: Path, pictures: Path, examples: Path) -> None:
    outputs, by_name = pd.read_parquet(all_outputs), {path.name: path for path in tables}
    save_pages(concatenation_figure(outputs, by_name, study.about, style, examples), figure, pictures)
