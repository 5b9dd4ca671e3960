"""A paragraph on what was done, and what to cite."""

from pathlib import Path

from speechsyntax.report.methods import methods_of
from speechsyntax.report.references import bibtex
from speechsyntax.report.used import Reported
from speechsyntax.store.results import result


@result
def main(study: Reported, results: list[Path], methods: Path, references: Path) -> None:
    paragraph, cited = methods_of(study.used, {path.name: path for path in results})
    methods.write_text(f"{paragraph}\n", encoding="utf-8")
    references.write_text(bibtex(cited), encoding="utf-8")
