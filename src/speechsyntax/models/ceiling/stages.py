"""The stage that scores a set of pairs with the ceiling."""

from dataclasses import dataclass

from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import ScoringStage
from speechsyntax.sources.stages import FetchModel
from speechsyntax.stimuli.stages import AudioStage
from speechsyntax.store.stage import Job, Stored

CEILING = Scorer("ceiling", Role.CEILING)


@dataclass(frozen=True)
class ScoreCeiling(ScoringStage, AudioStage):
    """`english.csv` says which phenomena it applies to. With none, it scores nothing."""

    name = "score_ceiling"
    writes = ("scores.txt", "transcripts.csv", "english.csv")

    recogniser: Stored[FetchModel]
    text_model: Stored[FetchModel]

    def make(self, job: Job) -> None:
        from speechsyntax.models.ceiling.model import score_ceiling

        models = self.recogniser.folder / "model", self.text_model.folder / "model"
        score_ceiling(self.gold_file(job), *models, job.compute, job.folder)
