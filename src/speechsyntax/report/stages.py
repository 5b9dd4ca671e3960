"""The verdicts and the report of a run, for whichever studies it has."""

from collections.abc import Sequence
from dataclasses import dataclass

from speechsyntax.papers.begus_lu_wang.stages import GanTables
from speechsyntax.papers.kando_miyao.stages import Accuracy, Trajectory
from speechsyntax.settings.schema import Figures
from speechsyntax.store.stage import Job, Result, Stored


@dataclass(frozen=True)
class Claims(Result):
    name = "claims"
    writes = ("claims.csv",)
    requires = "a study"

    accuracy: Stored[Accuracy] | None
    trajectory: Stored[Trajectory] | None
    gan_tables: Stored[GanTables] | None

    def make(self, job: Job) -> None:
        from speechsyntax.io.tables import write_table
        from speechsyntax.report.claims import claims_of_run, claims_table

        tables = self.accuracy, self.trajectory, self.gan_tables
        claims = claims_of_run(*(own.folder if own else None for own in tables))
        write_table(claims_table(claims), job.folder / "claims.csv")


@dataclass(frozen=True)
class Report(Result):
    name = "report"
    writes = ("report.html",)
    requires = "a study"

    figures: Figures
    results: Sequence[Stored[Result]]

    def make(self, job: Job) -> None:
        from speechsyntax.report.page import write_report

        results = {own.folder.parent.name: own.folder for own in self.results}
        write_report(results, self.figures, job.folder / "report.html")
