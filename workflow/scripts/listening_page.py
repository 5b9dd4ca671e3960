"""Outputs, controls and real words, for people to transcribe blind."""

from pathlib import Path

from speechsyntax.papers.begus_lu_wang.about import Listening
from speechsyntax.report.listening_page import write_listening_page
from speechsyntax.store.results import result


@result
def main(study: Listening, page: Path) -> None:
    write_listening_page(study, page)
