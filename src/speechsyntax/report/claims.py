"""claims.csv, for whichever studies were run."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from speechsyntax.evaluation.outcomes import load_outcomes
from speechsyntax.evaluation.verdicts import Claim
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result
from speechsyntax.papers.begus_lu_wang.claims import gan_claims
from speechsyntax.papers.kando_miyao.claims import apc_claims
from speechsyntax.papers.scope import scope
from speechsyntax.settings.schema import Experiment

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


def claims_table(
    accuracy: Path | None, trajectory: Path | None, gan_tables: Path | None
) -> pd.DataFrame:
    claims: list[Claim] = []
    if accuracy and trajectory:
        sets = [load_outcomes(folder) for folder in sorted(accuracy.glob("outcomes/[0-9]"))]
        claims += apc_claims(
            sets, load_outcomes(trajectory / "outcomes"), read_json(accuracy / "about.json")
        )
    if gan_tables:
        about = read_json(gan_tables / "about.json")
        outputs = pd.read_parquet(gan_tables / "outputs.parquet")
        calibration = read_result(gan_tables / "calibration.csv")
        for name, experiment in about["experiments"].items():
            own, calibrated = (table[table.experiment == name] for table in (outputs, calibration))
            claims += gan_claims(
                name, Experiment(**experiment), own, calibrated, scope(about["departures"][name])
            )
    table = pd.DataFrame([vars(claim) | asdict(claim.found) for claim in claims])[COLUMNS]
    tested_nothing = table.ours.isna().groupby(table.run).transform("all")
    return pd.concat([table[~tested_nothing], table[tested_nothing]])
