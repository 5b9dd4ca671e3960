"""The GAN study's tables and figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from speechsyntax.config.schema import Figures
from speechsyntax.corpora.inventory import GAN_EXAMPLES
from speechsyntax.gan.listener_stages import (
    CalibrateRecogniser,
    FitTranscriber,
    Recognise,
    Transcribe,
)
from speechsyntax.gan.stages import (
    AdoptGan,
    CutTokens,
    LayOutItems,
    MakeSurrogates,
    SweepCodes,
    TrainGan,
)
from speechsyntax.papers.begus_lu_wang.about import GanAbout
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.records import save_record
from speechsyntax.store.stage import Job, Result, Stored

if TYPE_CHECKING:
    from speechsyntax.gan.runs import Run

GAN_STUDY = "the gan study"


@dataclass(frozen=True)
class GanResult(Result):
    """`tokens` has a folder for each experiment, and the others for each of its seeds in turn."""

    requires = GAN_STUDY

    about: GanAbout
    tokens: Sequence[Stored[CutTokens]]
    training: Sequence[Stored[TrainGan | AdoptGan]]
    sweep: Sequence[Stored[SweepCodes]]
    surrogates: Sequence[Stored[MakeSurrogates]]

    def runs(self) -> list["Run"]:
        from speechsyntax.gan.runs import Run

        names = [(name, seed) for name in self.about.experiments for seed in self.about.seeds[name]]
        needs = zip(names, self.training, self.sweep, self.surrogates, strict=True)
        return [Run(*name, *(own.folder for own in stored)) for name, *stored in needs]


@dataclass(frozen=True)
class GanTables(GanResult):
    name = "gan_tables"
    writes = (
        "concatenation.csv", "concatenation_controls.csv", "concatenation_rates.csv",
        "code_words.csv", "calibration.csv", "recogniser_calibration.csv",
        "listener_agreement.csv", "rates_by_ear.csv", "word_tokens.csv", "gan_losses.csv",
    )  # fmt: skip

    left_out: dict[str, LeftOut]
    transcriber: Sequence[Stored[FitTranscriber]]  # for each experiment
    recogniser_calibration: Sequence[Stored[CalibrateRecogniser]]  # the same, or none
    items: Sequence[Stored[LayOutItems]]  # for each run
    transcribed: Sequence[Stored[Transcribe]]  # for each run's sweep, and then its surrogates
    recognised: Sequence[Stored[Recognise]]  # the same, or none

    def make(self, job: Job) -> None:
        from speechsyntax.gan.results import ExperimentFolders, RunFolders, write_gan_tables

        second = [own.folder for own in self.recogniser_calibration]
        experiments = {
            name: ExperimentFolders(
                settings,
                self.left_out[name],
                self.tokens[place].folder,
                self.transcriber[place].folder,
                second[place] if second else None,
            )
            for place, (name, settings) in enumerate(self.about.experiments.items())
        }
        runs = []
        for place, run in enumerate(self.runs()):
            transcribed, recognised = (
                [own.folder for own in heard[2 * place : 2 * place + 2]]
                for heard in (self.transcribed, self.recognised)
            )
            runs.append(RunFolders(run, self.items[place].folder, transcribed, recognised))
        typed = [Path(path) for (path,) in job.files.values()]
        write_gan_tables(experiments, runs, typed, job.folder)
        save_record(job.folder / "about.json", self.about)


@dataclass(frozen=True)
class ConcatenationFigure(Result):
    name = "concatenation_figure"
    writes = ("concatenation.pdf", GAN_EXAMPLES)
    requires = GAN_STUDY

    figures: Figures
    gan_tables: Stored[GanTables]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.concatenation import concatenation_figure
        from speechsyntax.figures.style import save_pages

        pages = concatenation_figure(
            self.gan_tables.folder, self.figures, job.folder / GAN_EXAMPLES
        )
        save_pages(pages, job.folder / "concatenation.pdf")
