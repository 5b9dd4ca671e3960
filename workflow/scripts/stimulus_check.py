"""Whether the pairs are confounded, and how small an effect they could show."""

from pathlib import Path

from speechsyntax.evaluation.stimulus_check import write_check
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path) -> None:
    sets = zip(study.pair_sets, study.stimuli, strict=True)
    write_check([(pairs.name, pairs.clusters, folder) for pairs, folder in sets], table)
