"""The tables and figures of the study that scores minimal pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from speechsyntax.config.schema import Figures, Speech
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.models.apc.stages import ScoreSnapshots, TrainApc
from speechsyntax.models.ceiling.stages import ScoreCeiling
from speechsyntax.models.family import Described, ScoringStage
from speechsyntax.papers.kando_miyao.setup import PairSet, Setup
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.stage import Job, Result, Stored

PAPERS_LEARNER = "the apc study, an entry in scorers, or outside_scores with the GANs off"
ANY_LEARNER = f"a learner such as cpc, {PAPERS_LEARNER}"
APC_STUDY = "the apc study"


@dataclass(frozen=True)
class CorporaTable(Result):
    name = "corpora_table"
    writes = ("corpora.csv",)
    requires = APC_STUDY

    kinds: dict[str, Speech]
    files: dict[str, dict[str, int]]
    splits: Sequence[Stored[SplitCorpus]]

    def make(self, job: Job) -> None:
        from speechsyntax.corpora.accounting import corpora_table
        from speechsyntax.io.tables import write_table
        from speechsyntax.papers.kando_miyao.published import CORPUS_SIZES

        splits = dict(zip(self.kinds, (own.folder for own in self.splits), strict=True))
        in_paper = {name: CORPUS_SIZES[k] for name, k in self.kinds.items() if k in CORPUS_SIZES}
        write_table(corpora_table(splits, in_paper, self.files), job.folder / "corpora.csv")


@dataclass(frozen=True)
class StimulusCheck(Result):
    """It needs no corpus and no model, so it can be read before any training."""

    name = "stimulus_check"
    writes = ("stimulus_check.csv",)
    requires = ANY_LEARNER

    clusters: dict[str, tuple[str, ...]]  # for each of `stimuli`, by its set's name
    stimuli: Sequence[Stored[ExtractStimuli]]

    def make(self, job: Job) -> None:
        from speechsyntax.evaluation.stimulus_check import write_check

        sets = zip(self.clusters.items(), self.stimuli, strict=True)
        write_check([(*named, own.folder) for named, own in sets], job.folder / self.writes[0])


@dataclass(frozen=True)
class Accuracy(Result):
    name = "accuracy"
    writes = (
        "accuracy.csv", "table2.csv", "accuracy_over_seeds.csv", "differences.csv",
        "comparisons.csv", "voices.csv", "chosen_n.csv", "losses.csv",
    )  # fmt: skip
    requires = ANY_LEARNER
    brings = (CorporaTable.name, StimulusCheck.name)

    setup: Setup
    scorers: list[tuple[int, Scorer]]  # for each of `scores`, its place in `stimuli` and who scored
    stimuli: Sequence[Stored[ExtractStimuli]]
    scores: Sequence[Stored[ScoringStage]]
    splits: Sequence[Stored[SplitCorpus]]

    def make(self, job: Job) -> None:
        from speechsyntax.papers.kando_miyao.tables import write_accuracy

        stimuli, splits = ([own.folder for own in needs] for needs in (self.stimuli, self.splits))
        scores = [(*who, own.folder) for who, own in zip(self.scorers, self.scores, strict=True)]
        write_accuracy(self.setup, stimuli, scores, splits, job.folder)


@dataclass(frozen=True)
class ItemTable(Result):
    name = "item_table"
    writes = ("items.csv",)
    requires = ANY_LEARNER
    resources_like = Accuracy.name

    pair_sets: list[str]
    scorers: list[tuple[int, Scorer]]
    stimuli: Sequence[Stored[ExtractStimuli]]
    scores: Sequence[Stored[ScoringStage]]

    def make(self, job: Job) -> None:
        from speechsyntax.evaluation.items import write_items
        from speechsyntax.evaluation.score_files import read_stored
        from speechsyntax.stimuli.gold import read_gold

        golds = [read_gold(own.folder / "gold.csv") for own in self.stimuli]
        scores = (
            read_stored(own.folder, golds[number])
            for (number, _), own in zip(self.scorers, self.scores, strict=True)
        )
        sets = list(zip(self.pair_sets, golds, strict=True))
        write_items(sets, self.scorers, scores, job.folder / "items.csv")


@dataclass(frozen=True)
class CeilingTable(Result):
    name = "ceiling_table"
    writes = ("ceiling.csv",)
    requires = "a ceiling section, and pairs to score"
    resources_like = Accuracy.name

    pair_sets: list[PairSet]
    stimuli: Sequence[Stored[ExtractStimuli]]
    scores: Sequence[Stored[ScoreCeiling]]

    def make(self, job: Job) -> None:
        import pandas as pd

        from speechsyntax.evaluation.accuracy import Design
        from speechsyntax.io.tables import write_table
        from speechsyntax.models.ceiling.table import ceiling_rows

        rows = [
            ceiling_rows(Design(stimuli.folder / "gold.csv", own.clusters), own.name, scores.folder)
            for own, stimuli, scores in zip(self.pair_sets, self.stimuli, self.scores, strict=True)
        ]
        write_table(pd.concat(rows), job.folder / "ceiling.csv")


@dataclass(frozen=True)
class Trajectory(Result):
    name = "trajectory"
    writes: ClassVar[tuple[str, ...]] = ("trajectory.csv",)
    requires: ClassVar[str] = APC_STUDY

    setup: Setup
    scorers: list[Scorer]  # for each of `trainings` and `snapshots`
    stimuli: Stored[ExtractStimuli]
    trainings: Sequence[Stored[TrainApc]]
    snapshots: Sequence[Stored[ScoreSnapshots]]
    splits: Sequence[Stored[SplitCorpus]]

    def make(self, job: Job) -> None:
        from speechsyntax.papers.kando_miyao.tables import write_trajectory

        each = zip(self.scorers, self.trainings, self.snapshots, strict=True)
        snapshots = [(scorer, training.folder, scores.folder) for scorer, training, scores in each]
        splits = [own.folder for own in self.splits]
        path = job.folder / self.writes[0]
        write_trajectory(self.setup, self.stimuli.folder, snapshots, splits, path)


@dataclass(frozen=True)
class TrajectoryOnTest(Trajectory):
    """For the claim that agreement stays near chance. Figure 2 does not wait for it."""

    name = "trajectory_on_test"
    writes = ("trajectory_test.csv",)
    requires = f"{APC_STUDY}, with BabySLM's dev and test sets"
    resources_like = Trajectory.name


@dataclass(frozen=True)
class Figure1(Result):
    name = "figure1"
    writes = ("figure1.pdf",)
    requires = PAPERS_LEARNER
    brings = Accuracy.brings

    figures: Figures
    accuracy: Stored[Accuracy]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.accuracy import figure1
        from speechsyntax.figures.style import save_pages

        save_pages(figure1(self.accuracy.folder, self.figures), job.folder / "figure1.pdf")


@dataclass(frozen=True)
class Figure2(Result):
    name = "figure2"
    writes = ("figure2.pdf",)
    requires = APC_STUDY

    figures: Figures
    trajectory: Stored[Trajectory]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.accuracy import figure2
        from speechsyntax.figures.style import save_pages

        save_pages(figure2(self.trajectory.folder, self.figures), job.folder / "figure2.pdf")


@dataclass(frozen=True)
class ControlsFigure(Result):
    name = "controls_figure"
    writes = ("controls.pdf",)
    requires = PAPERS_LEARNER

    figures: Figures
    n: int | None  # at which it shows where the errors differ
    accuracy: Stored[Accuracy]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.controls import controls_figure
        from speechsyntax.figures.style import save_pages

        pages = controls_figure(self.accuracy.folder, self.n, self.figures)
        save_pages(pages, job.folder / "controls.pdf")


@dataclass(frozen=True)
class LearnersFigure(Result):
    name = "learners_figure"
    writes = ("learners.pdf",)
    requires = ANY_LEARNER
    only_when_asked = True

    figures: Figures
    n: int | None  # at which it shows APC
    further: dict[str, Described]  # the other families
    accuracy: Stored[Accuracy]
    ceiling: Stored[CeilingTable] | None

    def make(self, job: Job) -> None:
        from speechsyntax.figures.learners import learners_figure
        from speechsyntax.figures.style import save_pages

        ceiling = self.ceiling.folder if self.ceiling else None
        pages = learners_figure(self.accuracy.folder, ceiling, self.n, self.further, self.figures)
        save_pages(pages, job.folder / "learners.pdf")


@dataclass(frozen=True)
class LearningCurve(Result):
    name = "learning_curve"
    writes = ("learning_curve.pdf", "learning_curve.csv")
    requires = "a corpus with `hours`, and a model that is trained on it"

    figures: Figures
    n: int | None  # whose pages come first
    epochs: dict[str, int]
    max_steps: list[int]  # of the families that have one
    accuracy: Stored[Accuracy]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.learning_curve import Curves
        from speechsyntax.figures.style import save_pages
        from speechsyntax.io.tables import write_table

        curves = Curves(self.accuracy.folder, self.epochs, self.max_steps)
        write_table(curves.table, job.folder / "learning_curve.csv")
        save_pages(curves.pages(self.n, self.figures), job.folder / "learning_curve.pdf")


@dataclass(frozen=True)
class VariantsFigure(Result):
    name = "variants_figure"
    writes = ("variants.pdf",)
    requires = "variants"

    figures: Figures
    accuracy: Stored[Accuracy]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.style import save_pages
        from speechsyntax.figures.variants import variants_figure

        save_pages(variants_figure(self.accuracy.folder, self.figures), job.folder / "variants.pdf")
