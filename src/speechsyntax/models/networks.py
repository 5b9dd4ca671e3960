"""What a family gets for free if its model is a `Predictive`: scoring, controls and probes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from speechsyntax.config.schema import Scoring
from speechsyntax.evaluation.scorers import Role
from speechsyntax.models.family import Network, NetworkTraining, Scored, ScoringStage, Study
from speechsyntax.store.stage import Job, Stage, Stored

UNTRAINED, REVERSED = "-untrained", "-reversed"  # after a learner's name


def untrained_name(learner: str) -> str:
    """APC's is the paper's own control, and goes by the bare word."""
    return "untrained" if learner == "apc" else learner + UNTRAINED


@dataclass(frozen=True)
class ScoreNetwork(ScoringStage):
    """Minus the errors of a trained network, or of the one that a seed starts from."""

    name = "score_network"
    is_quick = True

    untrained_seed: int | None
    scoring: Scoring
    training: Stored[NetworkTraining]
    stimuli: Stored[Stage]  # its folder opens as `Stimuli`

    def make(self, job: Job) -> None:
        import shutil

        from speechsyntax.models.learned import Learned
        from speechsyntax.models.predictor import score_errors
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.device import scoring_device

        learned = Learned(self.training.folder, scoring_device(job.compute), self.untrained_seed)
        if self.untrained_seed is None:
            shutil.copyfile(self.training.folder / "losses.csv", job.folder / "losses.csv")
        stimuli = Stimuli(self.stimuli.folder)
        score_errors(learned.errors, learned.n, stimuli, self.scoring, job.folder)


def with_controls(
    network: Network, on_reversed: Network, study: Study, scoring: Scoring
) -> Iterator[Scored]:
    """The learner, then itself before training, and itself trained on reversed speech."""
    learner, controls = network.scorer, study.config.controls.scorers
    rival = replace(learner, role=Role.RIVAL, control_for=(learner.name,))
    stage = ScoreNetwork(None, scoring, network.training, network.stimuli)

    yield study.scored(learner, stage)
    if "untrained" in controls:
        untrained = replace(stage, untrained_seed=learner.seed)
        yield study.scored(replace(rival, name=untrained_name(learner.name)), untrained)
    if "reversed" in controls:
        backwards = replace(stage, training=on_reversed.training, stimuli=on_reversed.stimuli)
        yield study.scored(replace(rival, name=learner.name + REVERSED), backwards)
