"""A verdict on each of the papers' claims, and on each learner and phenomenon."""

from speechsyntax.report.claims import Judged
from pathlib import Path
from speechsyntax.report.used import Reported
from speechsyntax.report.claims import claims_on_gans
from speechsyntax.report.claims import claims_on_pairs
from speechsyntax.report.claims import claims_table
from speechsyntax.report.claims import in_order
from speechsyntax.store.results import result
from speechsyntax.store.records import save_record
from snakemake.script import snakemake
from speechsyntax.io.tables import write_table


@result(snakemake)
def main(study: Reported, results: list[Path], table: Path, judged: Path) -> None:
    by_name = {path.name: path for path in results}
    on_pairs = claims_on_pairs(by_name) if "pairs" in study.studies else ()
    on_gans = claims_on_gans(by_name) if "gan" in study.studies else ()
    claims = in_order([*on_pairs, *on_gans])
    write_table(claims_table(claims), table)
    save_record(judged, Judged(claims))
