"""Whether the answers can be heard at all."""

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.papers.kando_miyao.setup import PairStudy
from pathlib import Path
from speechsyntax.models.ceiling.table import ceiling_rows
import pandas as pd
from speechsyntax.store.results import result
from snakemake.script import snakemake
from speechsyntax.io.tables import write_table


@result(snakemake)
def main(study: PairStudy, table: Path) -> None:
    rows = [
        ceiling_rows(Design(stimuli / "gold.csv", pairs.clusters), pairs.name, scores.folder)
        for pairs, stimuli, scores in zip(study.pair_sets, study.stimuli, study.scores, strict=True)
    ]
    write_table(pd.concat(rows), table)
