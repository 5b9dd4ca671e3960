"""The learners' accuracies on the sets that Figure 1 shows."""

from pathlib import Path

from speechsyntax.evaluation.tables import over_seeds_table
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.papers.kando_miyao.tables import outcomes_in
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path, about: Path) -> None:
    sets = outcomes_in(study)
    write_table(over_seeds_table(sets), table)
    save_record(about, described(study, sets))
