"""The stages that train APC and score with it."""

import shutil
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Precision, Scoring
from speechsyntax.features.stages import SplitCorpus, note_features
from speechsyntax.models.apc.settings import ApcTraining, Run, Untrained
from speechsyntax.models.family import NetworkTraining, ScoringStage
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.stage import Job, Stage, Stored

if TYPE_CHECKING:
    from speechsyntax.models.apc.model import APC
    from speechsyntax.models.apc.train import ApcTrainer


@dataclass(frozen=True)
class TrainApc(NetworkTraining):
    name = "train_apc"

    run: Run
    training: ApcTraining
    precision: Precision
    split: Stored[SplitCorpus]

    @staticmethod
    def network_class() -> type["APC"]:
        from speechsyntax.models.apc.model import APC

        return APC

    def trainer(self, job: Job) -> "ApcTrainer":
        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.apc.train import ApcTrainer
        from speechsyntax.training.device import choose_hardware

        hardware = choose_hardware(replace(job.compute, precision=self.precision))
        data = TrainingSet(self.split.folder)
        return ApcTrainer(data, self.training, self.run, hardware, job.folder)

    def make(self, job: Job) -> None:
        note_features(job.folder)
        super().make(job)


@dataclass(frozen=True)
class ScoreApc(ScoringStage):
    """With the model that `run` trained, or with an untrained `model` for the corpus `split`."""

    name = "score_apc"
    is_quick = True

    scorer: str
    profile: bool
    scoring: Scoring
    stimuli: Stored[ExtractStimuli]
    run: Stored[TrainApc] | None = optional(None)
    model: Untrained | None = optional(None)
    split: Stored[SplitCorpus] | None = optional(None)

    def make(self, job: Job) -> None:
        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.apc import score
        from speechsyntax.models.predictor import score_stimuli
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.device import scoring_device

        device = scoring_device(job.compute)
        if self.run:
            predictor = score.trained_predictor(self.run.folder / "model.pt", device)
            shutil.copyfile(self.run.folder / "losses.csv", job.folder / "losses.csv")
        else:
            assert self.model and self.split
            predictor = score.untrained_predictor(
                TrainingSet(self.split.folder), self.model, device
            )
        stimuli = Stimuli(self.stimuli.folder)
        score_stimuli(predictor, stimuli, self.scoring, job.folder, self.profile)


@dataclass(frozen=True)
class ScoreSnapshots(Stage):
    name = "score_snapshots"
    writes = ("step0000000/scores.txt",)  # and so on, for each snapshot
    gpu = True

    scoring: Scoring
    run: Stored[TrainApc]
    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        from speechsyntax.models.apc.score import score_snapshots
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.device import scoring_device

        stimuli, device = Stimuli(self.stimuli.folder), scoring_device(job.compute)
        score_snapshots(self.run.folder, stimuli, self.scoring, device, job.folder)
