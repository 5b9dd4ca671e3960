"""Whether the answers can be heard at all."""

from pathlib import Path

import pandas as pd

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.io.tables import write_table
from speechsyntax.models.ceiling.table import ceiling_rows
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path) -> None:
    rows = [
        ceiling_rows(Design(stimuli / "gold.csv", pairs.clusters), pairs.name, scores.folder)
        for pairs, stimuli, scores in zip(study.pair_sets, study.stimuli, study.scores, strict=True)
    ]
    write_table(pd.concat(rows), table)
