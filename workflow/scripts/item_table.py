"""Every score and outcome, pair by pair."""

from pathlib import Path

from speechsyntax.evaluation.items import write_items
from speechsyntax.evaluation.score_files import read_stored
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.stimuli.gold import read_gold
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path) -> None:
    golds = [read_gold(folder / "gold.csv") for folder in study.stimuli]
    sets = [(pairs.name, gold) for pairs, gold in zip(study.pair_sets, golds, strict=True)]
    scores = (read_stored(folder, golds[place]) for place, _, folder in study.scores)
    write_items(sets, [(place, scorer) for place, scorer, _ in study.scores], scores, table)
