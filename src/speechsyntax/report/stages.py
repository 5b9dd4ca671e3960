"""The verdicts, the pages and the supplement of a run, for whichever studies it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from speechsyntax.config.schema import Figures
from speechsyntax.papers.begus_lu_wang.stages import GanResult, GanTables
from speechsyntax.papers.kando_miyao.stages import Accuracy, CeilingTable, StimulusCheck, Trajectory
from speechsyntax.report.used import Clips, Used
from speechsyntax.store.stage import Job, Result, Stored

# They can name people, so they leave the lab only in the supplement, with pseudonyms.
NAMING_PEOPLE = (
    "items.csv", "voices.csv", "corpora.csv", "listener_agreement.csv", "rates_by_ear.csv",
    "twins_words.csv", "word_tokens.csv",
)  # fmt: skip


def by_stage(results: Sequence[Stored[Result]]) -> dict[str, Path]:
    return {own.folder.parent.name: own.folder for own in results}


@dataclass(frozen=True)
class Claims(Result):
    name = "claims"
    writes = ("claims.csv",)
    requires = "a study"

    accuracy: Stored[Accuracy] | None
    check: Stored[StimulusCheck] | None
    trajectories: Sequence[Stored[Trajectory]]
    ceiling: Stored[CeilingTable] | None
    gan_tables: Stored[GanTables] | None

    def make(self, job: Job) -> None:
        from speechsyntax.io.tables import write_table
        from speechsyntax.report import claims
        from speechsyntax.store.records import save_record

        found: list[claims.Claim] = []
        if self.accuracy and self.check:
            over_time = [own.folder for own in self.trajectories]
            ceiling = self.ceiling.folder if self.ceiling else None
            found += claims.claims_on_pairs(
                self.accuracy.folder, self.check.folder, over_time, ceiling
            )
        if self.gan_tables:
            found += claims.claims_on_gans(self.gan_tables.folder)
        found = claims.in_order(found)
        write_table(claims.claims_table(found), job.folder / "claims.csv")
        save_record(job.folder / "claims.json", claims.Judged(found))


@dataclass(frozen=True)
class Methods(Result):
    name = "methods"
    writes = ("methods.txt", "references.bib")
    requires = "a study"

    used: Used
    tables: Sequence[Stored[Result]]

    def make(self, job: Job) -> None:
        from speechsyntax.report.methods import methods_of
        from speechsyntax.report.references import bibtex

        paragraph, cited = methods_of(self.used, by_stage(self.tables))
        (job.folder / "methods.txt").write_text(f"{paragraph}\n", encoding="utf-8")
        (job.folder / "references.bib").write_text(bibtex(cited), encoding="utf-8")


@dataclass(frozen=True)
class Report(Result):
    name = "report"
    writes = ("report.html",)
    requires = "a study"

    figures: Figures
    clips: dict[str, Clips]  # by the set of pairs
    results: Sequence[Stored[Result]]

    def make(self, job: Job) -> None:
        from speechsyntax.report.page import write_report

        write_report(by_stage(self.results), self.clips, self.figures, job.folder / "report.html")


@dataclass(frozen=True)
class ListeningPage(GanResult):
    name = "listening_page"
    writes = ("listen.html",)
    only_when_asked = True
    is_private = True

    clips: int  # of each group

    def make(self, job: Job) -> None:
        from speechsyntax.report.listening_page import write_listening_page

        tokens = [own.folder for own in self.tokens]
        write_listening_page(
            self.about, tokens, self.runs(), self.clips, job.folder / "listen.html"
        )


@dataclass(frozen=True)
class Supplement(Result):
    name = "supplement"
    writes = ("supplement.zip",)
    requires = "a study"
    only_when_asked = True

    config: dict[str, Any]
    results: Sequence[Stored[Result]]

    def make(self, job: Job) -> None:
        from speechsyntax.report.supplement import pack

        pack(self.config, [own.folder for own in self.results], job.folder / "supplement.zip")
