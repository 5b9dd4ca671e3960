"""A verdict on each of the papers' claims, and on each learner and phenomenon."""

from pathlib import Path

from speechsyntax.io.tables import write_table
from speechsyntax.report.claims import (
    Judged,
    claims_on_gans,
    claims_on_pairs,
    claims_table,
    in_order,
)
from speechsyntax.report.used import Reported
from speechsyntax.store.records import save_record
from speechsyntax.store.results import result


@result
def main(study: Reported, results: list[Path], table: Path, judged: Path) -> None:
    by_name = {path.name: path for path in results}
    on_pairs = claims_on_pairs(by_name) if "pairs" in study.studies else ()
    on_gans = claims_on_gans(by_name) if "gan" in study.studies else ()
    claims = in_order([*on_pairs, *on_gans])
    write_table(claims_table(claims), table)
    save_record(judged, Judged(claims))
