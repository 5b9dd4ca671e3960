"""claims.csv, for whichever studies were run."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from speechsyntax.evaluation.outcomes import load_sets
from speechsyntax.evaluation.verdicts import Claim
from speechsyntax.io.tables import read_result
from speechsyntax.papers.begus_lu_wang.about import GanAbout
from speechsyntax.papers.begus_lu_wang.claims import gan_claims
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.papers.kando_miyao.claims import open_claims, paper_claims
from speechsyntax.papers.scope import scope
from speechsyntax.store.records import load_record

COLUMNS = [
    "source",
    "claim",
    "run",
    "paper_value",
    "ours",
    "low",
    "high",
    "verdict",
    "explained_by",
    "reason",
    "scope",
]


def claims_of_run(
    accuracy: Path | None, trajectory: Path | None, gan_tables: Path | None
) -> Iterator[Claim]:
    if accuracy:
        sets, about = load_sets(accuracy), load_record(accuracy / "about.json", About)
        if trajectory:
            yield from paper_claims(sets[0], load_sets(trajectory)[0], about)
        yield from open_claims(sets, about)
    if gan_tables:
        gans = load_record(gan_tables / "about.json", GanAbout)
        outputs = pd.read_parquet(gan_tables / "outputs.parquet")
        calibration = read_result(gan_tables / "calibration.csv")
        for name, experiment in gans.experiments.items():
            own, calibrated = (table[table.experiment == name] for table in (outputs, calibration))
            yield from gan_claims(name, experiment, own, calibrated, scope(gans.departures[name]))


def claims_table(claims: Iterable[Claim]) -> pd.DataFrame:
    table = pd.DataFrame([vars(claim) | asdict(claim.found) for claim in claims])[COLUMNS]
    tested_nothing = table.ours.isna().groupby(table.run).transform("all")
    return pd.concat([table[~tested_nothing], table[tested_nothing]])
