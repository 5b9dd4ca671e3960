"""Everything on one page."""

from pathlib import Path

from speechsyntax.config.schema import Figures
from speechsyntax.report.page import write_report
from speechsyntax.report.used import Reported
from speechsyntax.store.provenance import Steps
from speechsyntax.store.results import result


@result
def main(
    study: Reported,
    tables: list[Path],
    figures: list[Path],
    texts: list[Path],
    style: Figures,
    steps: Steps,
    page: Path,
) -> None:
    by_name = {path.name: path for path in tables + figures + texts}
    write_report(by_name, steps, study.clips, style, page)
