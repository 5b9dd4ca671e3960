"""The rivals that suit any learner."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import CUES, Cue, Normalisation, Scoring
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.models.family import Scored, ScoringStage, Study
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.stage import Job, Stored


@dataclass(frozen=True)
class Prediction:
    n: int
    normalisation: Normalisation
    context: int = optional(0)  # the frames that `linear` sees


@dataclass(frozen=True)
class ScoreControl(ScoringStage):
    name = "score_control"
    gpu = False
    is_quick = True
    resources_like = None

    scorer: Literal["copy", "linear", Cue]
    profile: bool
    scoring: Scoring
    stimuli: Stored[ExtractStimuli]
    model: Prediction | None = optional(None)
    split: Stored[SplitCorpus] | None = optional(None)

    def make(self, job: Job) -> None:
        from speechsyntax.features.normalise import moments
        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.controls import model
        from speechsyntax.models.predictor import score_stimuli
        from speechsyntax.stimuli.stored import Stimuli

        stimuli = Stimuli(self.stimuli.folder)
        if not self.model:
            stimuli.write_scores(stimuli.cues(self.scoring)[cast(Cue, self.scorer)], job.folder)
            return
        n, normalisation = self.model.n, self.model.normalisation
        data = TrainingSet(self.split.folder) if self.split else None
        if data and self.scorer == "linear":
            predictor = model.linear_predictor(data, n, normalisation, self.model.context)
        else:
            scale = (data.mean, data.std) if data else moments(stimuli.utterances)
            predictor = model.copy_predictor(n, normalisation, *scale)
        score_stimuli(predictor, stimuli, self.scoring, job.folder, self.profile)


COPY_N = 3  # without APC there is no n to match, so it is that of the APC paper's Figure 2


def needing_no_corpus(
    stimuli: Stored[ExtractStimuli], scoring: Scoring, profile: bool = False
) -> list[tuple[Scorer, ScoreControl]]:
    """This `copy` scales the mel bands by the stimuli themselves."""
    return [
        (
            Scorer("copy", Role.RIVAL).at(n=COPY_N),
            ScoreControl("copy", False, scoring, stimuli, Prediction(COPY_N, "corpus")),
        ),
        *((Scorer(cue, Role.RIVAL), ScoreControl(cue, profile, scoring, stimuli)) for cue in CUES),
    ]


def corpus_free_controls(study: Study, with_copy: bool) -> Iterator[Scored]:
    for scorer, stage in needing_no_corpus(
        study.stimuli, study.config.scoring, study.wants_profiles
    ):
        if scorer.name in study.config.controls.scorers and (with_copy or scorer.name != "copy"):
            yield study.scored(scorer, stage)


def frame_predictors(
    study: Study, corpus: str, n: int, normalisation: Normalisation
) -> Iterator[Scored]:
    """`copy` and `linear`, for a learner that predicts n frames ahead."""
    config, split = study.config, study.corpora[corpus]
    contexts: dict[Literal["copy", "linear"], int] = {
        "copy": 0,
        "linear": config.controls.linear_context,
    }
    for name, context in contexts.items():
        if name in config.controls.scorers:
            model = Prediction(n, normalisation, context)
            stage = ScoreControl(
                name, study.wants_profiles, config.scoring, study.stimuli, model, split
            )
            yield study.scored(Scorer(name, Role.RIVAL, corpus).at(n=n), stage)
