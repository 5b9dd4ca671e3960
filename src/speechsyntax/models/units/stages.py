"""The stages that turn speech into units, and train the language model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from speechsyntax.config.schema import Features, Normalisation, Precision, Scoring
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.models.family import NetworkTraining
from speechsyntax.models.units.settings import Quantising, Run
from speechsyntax.sources.stages import FetchModel
from speechsyntax.stimuli.stages import AudioStage, ExtractStimuli
from speechsyntax.store.stage import Job, Stage, Stored
from speechsyntax.training.settings import LstmTraining

if TYPE_CHECKING:
    from speechsyntax.models.units.model import UnitModel
    from speechsyntax.models.units.source import Source
    from speechsyntax.models.units.train import UnitTrainer


@dataclass(frozen=True)
class UnitStage(Stage):
    gpu = True

    quantising: Quantising
    features: Features
    normalisation: Normalisation | None  # for the log-mels; a network brings its own
    corpus: Stored[SplitCorpus]
    network: Stored[NetworkTraining] | None
    pretrained: Stored[FetchModel] | None

    def opened_source(self, job: Job) -> "Source":
        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.units.source import Source
        from speechsyntax.training.device import scoring_device

        data = TrainingSet(self.corpus.folder)
        return Source(
            self.quantising,
            self.features.hop_ms,
            (self.normalisation or "corpus", data.mean, data.std),
            self.network.folder if self.network else None,
            self.pretrained.folder / "model" if self.pretrained else None,
            scoring_device(job.compute),
        )


@dataclass(frozen=True)
class CorpusUnits(UnitStage):
    """Fits the units on the training set. Its folder opens as a `TrainingSet`."""

    name = "corpus_units"
    writes = ("centres.npy", "split.json")
    resumes = True
    resources_like = "train_apc"

    seed: int
    audio: Sequence[Stored[Stage]]  # for a pretrained encoder: the corpus's downloads or the like

    def make(self, job: Job) -> None:
        from functools import partial

        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.units.source import corpus_vectors
        from speechsyntax.models.units.store import write_corpus
        from speechsyntax.store.trainings import data_of

        data = TrainingSet(self.corpus.folder)
        vectors = partial(corpus_vectors, self.opened_source(job), data.train.shards, job)
        write_corpus(
            data,
            vectors,
            self.quantising,
            self.features.hop_ms,
            self.seed,
            data_of(job.folder),
            job.folder,
        )


@dataclass(frozen=True)
class TrainUnits(NetworkTraining):
    name = "train_units"

    run: Run
    training: LstmTraining
    precision: Precision
    units: Stored[CorpusUnits]

    @staticmethod
    def network_class() -> type["UnitModel"]:
        from speechsyntax.models.units.model import UnitModel

        return UnitModel

    def trainer(self, job: Job) -> "UnitTrainer":
        from speechsyntax.models.units.train import UnitTrainer
        from speechsyntax.training.device import choose_hardware

        hardware = choose_hardware(replace(job.compute, precision=self.precision))
        return UnitTrainer(self.units.folder, self.training, self.run, hardware)


@dataclass(frozen=True)
class StimulusUnits(UnitStage, AudioStage):
    """Its folder opens as `Stimuli`. Their silence is trimmed already."""

    name = "stimulus_units"
    writes = ("frames.bin", "names.json")
    resources_like = "score_apc"

    scoring: Scoring
    training: Stored[TrainUnits]  # for its centres: fitted again, they might get other numbers
    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        import shutil

        from speechsyntax.models.units.store import write_units
        from speechsyntax.stimuli.clips import clips_of
        from speechsyntax.stimuli.stored import Stimuli
        from speechsyntax.training.checkpoints import load_checkpoint

        stimuli = Stimuli(self.stimuli.folder)
        if self.pretrained:
            heard = clips_of(stimuli, self.gold_file(job).parent, self.features, self.scoring)
        else:
            heard = stimuli.one_by_one(self.scoring)
        # Alone, since a batch's rounding could tip a frame from one unit to another.
        vectors = self.opened_source(job).vectors([one] for one in heard)
        centres = load_checkpoint(self.training.folder / "model.pt")["centres"].numpy()
        count = len(stimuli.utterances)
        write_units(enumerate(vectors), count, centres, self.quantising, job.folder)
        shutil.copyfile(self.stimuli.folder / "names.json", job.folder / "names.json")
