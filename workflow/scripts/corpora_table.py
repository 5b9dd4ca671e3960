"""Account for every utterance and hour."""

from pathlib import Path

from speechsyntax.corpora.segments import corpora_table
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.published import CORPUS_SIZES
from speechsyntax.papers.kando_miyao.setup import CorpusFiles
from speechsyntax.store.results import result


@result
def main(study: CorpusFiles, table: Path) -> None:
    speech = study.speech.items()
    in_paper = {name: CORPUS_SIZES[kind] for name, kind in speech if kind in CORPUS_SIZES}
    write_table(corpora_table(study.splits, in_paper, study.files), table)
