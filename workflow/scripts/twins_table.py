"""Accuracy when trained on the language, minus accuracy when trained on its twin."""

from pathlib import Path

from speechsyntax.io.tables import write_table
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result
from speechsyntax.twins.about import TwinStudy
from speechsyntax.twins.tables import about_twins, differences, drop_reasons, leads, outcomes_of


@result
def main(study: TwinStudy, table: Path, learners: Path, word_counts: Path, about: Path) -> None:
    outcomes = outcomes_of(study.stimuli, dict(study.scores))
    rows = differences(outcomes, study.contrasts, study.data)
    words = drop_reasons(study.lexicon, study.takes, study.left_out)
    write_table(rows, table)
    write_table(leads(outcomes, study.contrasts, study.data), learners)
    write_table(words, word_counts)
    save_record(
        about, about_twins(rows, words, study.lexicon, study.data, study.training, study.learners)
    )
