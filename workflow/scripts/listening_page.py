"""Outputs, controls and real words, for people to transcribe blind."""

from speechsyntax.papers.begus_lu_wang.about import Listening
from pathlib import Path
from speechsyntax.store.results import result
from snakemake.script import snakemake
from speechsyntax.report.listening_page import write_listening_page


@result(snakemake)
def main(study: Listening, page: Path) -> None:
    write_listening_page(study, page)
