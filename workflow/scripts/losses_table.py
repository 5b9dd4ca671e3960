"""Each trained model's losses, step by step."""

from pathlib import Path

from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.papers.kando_miyao.tables import losses_table
from speechsyntax.store.results import result


@result
def main(study: PairStudy, table: Path) -> None:
    write_table(losses_table(study), table)
