"""The GAN study's tables and figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from speechsyntax.corpora.inventory import GAN_EXAMPLES
from speechsyntax.gan.stages import FitTranscriber, LayOutItems, SweepCodes, TrainGan, Transcribe
from speechsyntax.papers.begus_lu_wang.about import GanAbout
from speechsyntax.settings.schema import Figures
from speechsyntax.store.records import save_record
from speechsyntax.store.stage import Job, Result, Stored

GAN_STUDY = "the gan study"


@dataclass(frozen=True)
class GanTables(Result):
    """Each need has a folder for each experiment."""

    name = "gan_tables"
    writes = (
        "concatenation.csv", "concatenation_controls.csv", "concatenation_rates.csv",
        "code_words.csv", "calibration.csv", "word_tokens.csv", "gan_losses.csv",
    )  # fmt: skip
    requires = GAN_STUDY

    about: GanAbout
    left_out: dict[str, list[tuple[str, str, int]]]
    items: Sequence[Stored[LayOutItems]]
    training: Sequence[Stored[TrainGan]]
    sweep: Sequence[Stored[SweepCodes]]
    transcriber: Sequence[Stored[FitTranscriber]]
    transcripts: Sequence[Stored[Transcribe]]

    def make(self, job: Job) -> None:
        from speechsyntax.gan.results import ExperimentRun, write_gan_tables

        needs = self.items, self.training, self.sweep, self.transcriber, self.transcripts
        runs = {
            name: ExperimentRun(
                settings, self.left_out[name], *(own[place].folder for own in needs)
            )
            for place, (name, settings) in enumerate(self.about.experiments.items())
        }
        write_gan_tables(runs, job.file if job.files else None, job.folder)
        save_record(job.folder / "about.json", self.about)


@dataclass(frozen=True)
class ConcatenationFigure(Result):
    name = "concatenation_figure"
    writes = ("concatenation.pdf", GAN_EXAMPLES)
    requires = GAN_STUDY

    figures: Figures
    gan_tables: Stored[GanTables]

    def make(self, job: Job) -> None:
        from speechsyntax.evaluation.plots.style import save_pages
        from speechsyntax.papers.begus_lu_wang.figure import concatenation_figure

        pages = concatenation_figure(
            self.gan_tables.folder, self.figures, job.folder / GAN_EXAMPLES
        )
        save_pages(pages, job.folder / "concatenation.pdf")
