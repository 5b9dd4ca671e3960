"""Accuracies with their intervals, and paired differences."""

from pathlib import Path

from speechsyntax.evaluation.comparisons import comparisons_table, differences_table
from speechsyntax.evaluation.outcomes import save_sets
from speechsyntax.evaluation.tables import accuracy_table, over_seeds_table, voices_table
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.papers.kando_miyao.tables import outcomes_in
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result


@result
def main(
    study: PairStudy,
    accuracy: Path,
    over_seeds: Path,
    differences: Path,
    comparisons: Path,
    voices: Path,
    about: Path,
    outcomes: Path,
) -> None:
    sets = outcomes_in(study)
    write_table(accuracy_table(sets), accuracy)
    write_table(over_seeds_table(sets), over_seeds)
    write_table(differences_table(sets), differences)
    write_table(comparisons_table(sets), comparisons)
    write_table(voices_table(sets), voices)
    save_record(about, described(study, sets))
    save_sets(sets, outcomes)
