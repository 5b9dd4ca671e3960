"""Accuracies with their intervals, and paired differences."""

from pathlib import Path

from speechsyntax.evaluation.comparisons import comparisons_table, differences_table
from speechsyntax.evaluation.outcomes import save_sets
from speechsyntax.evaluation.tables import accuracy_table, main_rows, over_seeds_table, voices_table
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.papers.kando_miyao.tables import chosen_n_table, losses_table, outcomes_in, table2
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result


@result
def main(
    study: PairStudy,
    accuracy: Path,
    over_seeds: Path,
    by_n: Path,
    differences: Path,
    comparisons: Path,
    chosen_n: Path,
    losses: Path,
    voices: Path,
    about: Path,
    outcomes: Path,
) -> None:
    sets = outcomes_in(study)
    pooled, description = over_seeds_table(sets), described(study, sets)
    write_table(accuracy_table(sets), accuracy)
    write_table(pooled, over_seeds)
    write_table(table2(main_rows(pooled), description), by_n)
    write_table(differences_table(sets), differences)
    write_table(comparisons_table(sets), comparisons)
    write_table(chosen_n_table(main_rows(pooled)), chosen_n)
    write_table(losses_table(study, sets), losses)
    write_table(voices_table(sets), voices)
    save_record(about, description)
    save_sets(sets, outcomes)
