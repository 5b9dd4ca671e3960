"""Fit a probe for each layer and phenomenon, and test it on other sentences."""

from pathlib import Path

import pandas as pd

from speechsyntax.io.tables import write_table
from speechsyntax.probes.about import ProbeStudy
from speechsyntax.probes.table import ProbedPairs
from speechsyntax.store.results import result


@result
def main(study: ProbeStudy, table: Path) -> None:
    tables = []
    for place, (pair_set, stimuli) in enumerate(zip(study.pair_sets, study.stimuli, strict=True)):
        pairs = ProbedPairs(pair_set, stimuli)
        for of_set, scorer, states in study.states:
            if of_set == place:
                pairs.probe(scorer, states)
        tables.append(pairs.table())
    write_table(pd.concat(tables), table)
