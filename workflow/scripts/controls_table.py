"""The accuracies that controls.pdf shows, and where in a sentence the errors differ."""

from pathlib import Path

from speechsyntax.evaluation.tables import over_seeds_table
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.papers.kando_miyao.tables import outcomes_in, profiles_table
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path, profiles: Path, about: Path) -> None:
    sets = outcomes_in(study)
    write_table(over_seeds_table(sets), table)
    write_table(profiles_table(study, sets), profiles)
    save_record(about, described(study, sets))
