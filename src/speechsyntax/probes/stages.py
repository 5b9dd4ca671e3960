"""The stages from networks to probes.pdf."""

from collections.abc import Sequence
from dataclasses import dataclass

from speechsyntax.config.schema import Features, Figures, Scoring
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.models.family import NetworkTraining
from speechsyntax.probes.about import ProbedSet
from speechsyntax.sources.stages import FetchModel
from speechsyntax.stimuli.stages import AudioStage, ExtractStimuli
from speechsyntax.store.stage import Job, Result, Stage, Stored

PROBES_STUDY = "the probes section, and a trained learner or an entry in probes.encoders"


@dataclass(frozen=True)
class MeanStates(Stage):
    """Of a network or, with no `training`, of the log-mels."""

    name = "mean_states"
    writes = ("states.npz",)
    gpu = True
    resources_like = "score_apc"

    untrained_seed: int | None
    scoring: Scoring
    training: Stored[NetworkTraining] | None
    stimuli: Stored[Stage]  # its folder opens as `Stimuli`

    def make(self, job: Job) -> None:
        from speechsyntax.models.learned import Learned
        from speechsyntax.probes import states
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.device import scoring_device

        device, seed = scoring_device(job.compute), self.untrained_seed
        learned = Learned(self.training.folder, device, seed) if self.training else None
        means = states.of_stimuli(Stimuli(self.stimuli.folder), self.scoring, learned)
        states.save_states(means, 1 if learned else 0, job.folder)


@dataclass(frozen=True)
class EncoderStates(AudioStage):
    name = "encoder_states"
    writes = ("states.npz",)
    gpu = True
    resources_like = "score_apc"

    untrained_seed: int | None
    scoring: Scoring
    features: Features
    encoder: Stored[FetchModel]
    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        from speechsyntax.probes.states import save_states
        from speechsyntax.sources.speech_encoder import SpeechEncoder
        from speechsyntax.stimuli.clips import clips_of
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.device import scoring_device

        model = self.encoder.folder / "model"
        encoder = SpeechEncoder(model, scoring_device(job.compute), self.untrained_seed)
        stimuli, audio = Stimuli(self.stimuli.folder), self.gold_file(job).parent
        clips = clips_of(stimuli, audio, self.features, self.scoring)
        save_states(([x.mean(0) for x in encoder.states(clip)] for clip in clips), 0, job.folder)


@dataclass(frozen=True)
class ProbesTable(Result):
    """Its folder also holds a `ProbesAbout`."""

    name = "probes_table"
    writes = ("probes.csv",)
    requires = PROBES_STUDY
    only_when_asked = True
    resources_like = "accuracy"

    pair_sets: list[ProbedSet]
    corpora: dict[str, str]  # what each of `splits` is, in words
    models: list[str]  # in words
    scorers: list[tuple[int, Scorer]]  # for each of `states`, its place in `stimuli` and whose
    stimuli: Sequence[Stored[ExtractStimuli]]
    states: Sequence[Stored[MeanStates | EncoderStates]]
    splits: Sequence[Stored[SplitCorpus]]

    def make(self, job: Job) -> None:
        import pandas as pd

        from speechsyntax.io.tables import write_table
        from speechsyntax.probes.about import ABOUT, ProbesAbout
        from speechsyntax.probes.caption import caption_of, corpora_in_words
        from speechsyntax.probes.table import ProbedPairs
        from speechsyntax.store.records import save_record

        heard = corpora_in_words(self.corpora, [own.folder for own in self.splits])
        tables, captions = [], {}
        for place, (pair_set, stimuli) in enumerate(zip(self.pair_sets, self.stimuli, strict=True)):
            pairs = ProbedPairs(pair_set, stimuli.folder)
            for (own_place, scorer), states in zip(self.scorers, self.states, strict=True):
                if own_place == place:
                    pairs.probe(scorer, states.folder)
            tables.append(pairs.table())
            captions[pair_set.name] = caption_of(tables[-1], self.models, heard)
        write_table(pd.concat(tables), job.folder / "probes.csv")
        save_record(job.folder / ABOUT, ProbesAbout(captions))


@dataclass(frozen=True)
class ProbesFigure(Result):
    name = "probes_figure"
    writes = ("probes.pdf",)
    requires = PROBES_STUDY
    only_when_asked = True

    figures: Figures
    table: Stored[ProbesTable]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.probes import probes_figure
        from speechsyntax.figures.style import save_pages

        save_pages(probes_figure(self.table.folder, self.figures), job.folder / "probes.pdf")
