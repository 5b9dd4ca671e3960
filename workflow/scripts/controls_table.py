"""The accuracies that controls.pdf shows, and where in a sentence the errors differ."""

from speechsyntax.papers.kando_miyao.setup import PairStudy
from pathlib import Path
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.tables import outcomes_in
from speechsyntax.evaluation.tables import over_seeds_table
from speechsyntax.papers.kando_miyao.tables import profiles_table
from speechsyntax.store.results import result
from speechsyntax.store.records import save_record
from snakemake.script import snakemake
from speechsyntax.io.tables import write_table


@result(snakemake)
def main(study: PairStudy, table: Path, profiles: Path, about: Path) -> None:
    sets = outcomes_in(study)
    write_table(over_seeds_table(sets), table)
    write_table(profiles_table(study, sets), profiles)
    save_record(about, described(study, sets))
