"""The learners under `scorers` and `benchmark.outside_scores`."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from speechsyntax.config.faults import Faults, missing
from speechsyntax.config.schema import Features, Scoring
from speechsyntax.evaluation.scorers import PLAIN, Role, Scorer
from speechsyntax.io.files import file_digest
from speechsyntax.models.controls.family import needing_no_corpus
from speechsyntax.models.family import Scored, ScoringStage, Study
from speechsyntax.models.users.files import for_present_files
from speechsyntax.stimuli.stages import AudioStage, ExtractStimuli
from speechsyntax.store.input_files import one_file
from speechsyntax.store.stage import Job, Stored


@dataclass(frozen=True)
class ScoreFunction(ScoringStage, AudioStage):
    name = "score_function"

    file: str
    function: str
    code: str  # the hash of `file`
    trim_silence_db: float | None
    features: Features  # by whose frames the silence is trimmed
    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        from speechsyntax.models.users.function import UserFunction
        from speechsyntax.stimuli.stored import Stimuli

        stimuli, audio = Stimuli(self.stimuli.folder), self.gold_file(job).parent
        function = UserFunction(Path(self.file), self.function)
        scores = function.scores(stimuli, audio, self.features, self.trim_silence_db)
        stimuli.write_scores(scores, job.folder)
        function.watch.note(job.folder)


@dataclass(frozen=True)
class CopyScores(ScoringStage):
    name = "outside_scores"
    gpu = False
    resources_like = None

    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        from speechsyntax.evaluation.score_files import read_wins
        from speechsyntax.stimuli.gold import read_gold

        read_wins(job.file, read_gold(self.stimuli.folder / "gold.csv"))  # refuses a faulty file
        shutil.copyfile(job.file, job.folder / "scores.txt")


def users_scorers(study: Study) -> Iterator[Scored]:
    learners = list(_learners(study))
    yield from learners
    if learners and study.config.scoring != Scoring():
        yield from _plain_controls(study, tuple(scorer.name for scorer, _ in learners))


def _learners(study: Study) -> Iterator[Scored]:
    config, stimuli = study.config, study.stimuli
    for name, files in sorted(config.benchmark.outside_scores.items()):
        if file := files.get(stimuli.label):
            yield study.scored(Scorer(name, Role.LEARNER), CopyScores(stimuli), one_file(file))
    for name, address in sorted(config.scorers.items()):
        file, _, function = address.rpartition(":")
        stage = ScoreFunction(
            task=stimuli.spec.task,
            pair_set=stimuli.spec.pair_set,
            source=stimuli.spec.source,
            file=file,
            function=function,
            code=file_digest(Path(file)),
            trim_silence_db=config.scoring.trim_silence_db,
            features=config.features,
            stimuli=stimuli,
        )
        scorer, step = study.scored(Scorer(name, Role.LEARNER), stage, stimuli.inputs)
        yield Scored(scorer, for_present_files(step))


def _plain_controls(study: Study, learners: tuple[str, ...]) -> Iterator[Scored]:
    """A user's model does not follow all of `scoring`, so it needs rivals that do not either."""
    for scorer, stage in needing_no_corpus(study.stimuli, Scoring()):
        if scorer.name in study.config.controls.scorers:
            plain = replace(scorer, name=f"{PLAIN}{scorer.name}", control_for=learners)
            yield study.scored(plain, stage)


def function_faults(key: str, address: str) -> Faults:
    file, _, function = address.rpartition(":")
    if file.lower().endswith(".py") and function.isidentifier():
        yield from missing(key, file, folder=False)
    else:
        yield key, f"should name a file and a function, as in 'mine.py:score', not {address!r}."
