"""The rivals that suit any learner."""

from collections.abc import Iterator
from dataclasses import dataclass

from speechsyntax.config.fields import optional
from speechsyntax.config.schema import CUES, Normalisation, Scoring
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import SCORING_CODE, Scored, Study


@dataclass(frozen=True)
class Prediction:
    n: int
    normalisation: Normalisation
    context: int = optional(0)  # the frames that `linear` sees


CODE = (*SCORING_CODE, "models/controls/model.py")
# Without APC there is no n to match, so it is that of the APC paper's Figure 2.
COPY = Prediction(3, "corpus")
# This `copy` scales the mel bands by the stimuli themselves.
NEEDING_NO_CORPUS = [
    Scorer("copy", Role.RIVAL).at(n=COPY.n),
    *(Scorer(cue, Role.RIVAL) for cue in CUES),
]


def corpus_free_control(
    study: Study, who: Scorer, control: str, scoring: Scoring, profile: bool = False
) -> Scored:
    settings = {"model": COPY, "profile": False} if control == "copy" else {"profile": profile}
    return study.scored(
        who,
        "score_control",
        needs={"stimuli": study.stimuli},
        defined_in=CODE,
        scorer=control,
        scoring=scoring,
        **settings,
    )


def corpus_free_controls(study: Study, with_copy: bool) -> Iterator[Scored]:
    config = study.config
    for who in NEEDING_NO_CORPUS:
        if who.name in config.controls.scorers and (with_copy or who.name != "copy"):
            yield corpus_free_control(study, who, who.name, config.scoring, study.wants_profiles)


def frame_predictors(
    study: Study, corpus: str, n: int, normalisation: Normalisation
) -> Iterator[Scored]:
    """`copy` and `linear`, for a learner that predicts n frames ahead."""
    config = study.config
    for name, context in (("copy", 0), ("linear", config.controls.linear_context)):
        if name in config.controls.scorers:
            yield study.scored(
                Scorer(name, Role.RIVAL, corpus).at(n=n),
                "score_control",
                needs={"stimuli": study.stimuli, "split": study.corpora[corpus]},
                defined_in=CODE,
                scorer=name,
                model=Prediction(n, normalisation, context),
                profile=study.wants_profiles,
                scoring=config.scoring,
            )
