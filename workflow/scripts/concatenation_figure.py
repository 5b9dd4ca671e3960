"""The GAN study's figure and its WAVs."""

from pathlib import Path

import pandas as pd

from speechsyntax.config.schema import Figures
from speechsyntax.figures.concatenation import concatenation_figure
from speechsyntax.figures.style import save_pages
from speechsyntax.papers.begus_lu_wang.about import GanStudy
from speechsyntax.store.results import result


@result
def main(
    study: GanStudy,
    tables: list[Path],
    all_outputs: Path,
    style: Figures,
    figure: Path,
    pictures: Path,
    examples: Path,
) -> None:
    outputs, by_name = pd.read_parquet(all_outputs), {path.name: path for path in tables}
    save_pages(
        concatenation_figure(outputs, by_name, study.about, style, examples), figure, pictures
    )
