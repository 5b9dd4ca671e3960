"""Rates, purity and agreement, after the user's own transcripts."""

from pathlib import Path

from speechsyntax.gan.results import gan_tables
from speechsyntax.io.tables import write_table
from speechsyntax.papers.begus_lu_wang.about import GanStudy
from speechsyntax.store.results import result


@result
def main(study: GanStudy, tables: list[Path], all_outputs: Path) -> None:
    outputs, made = gan_tables(
        study.experiments, study.runs, [file for file, _ in study.transcripts]
    )
    outputs.to_parquet(all_outputs)
    for path in tables:
        write_table(made[path.stem], path)
