"""The stages from a corpus's segments to a set that a model can train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.fields import optional
from speechsyntax.config.schema import Features
from speechsyntax.corpora.stages import ListSegments, ShardStage
from speechsyntax.store.recipes import needs_in, stored_record
from speechsyntax.store.records import load_record, save_record
from speechsyntax.store.stage import Job, Stage, Stored

NOTED_FEATURES = "features.json"


@dataclass(frozen=True)
class ExtractFeatures(ShardStage):
    name = "features"
    writes = ("frames.bin", "segments.parquet")

    features: Features
    segments: Stored[ListSegments]

    def make(self, job: Job) -> None:
        from speechsyntax.features.extract import extract_shard

        extract_shard(self.segments.folder, self.recordings(job), self.features, job.folder)


@dataclass(frozen=True)
class SplitCorpus(Stage):
    """Its folder is an index into the shards, and opens as a `TrainingSet`."""

    name = "split"
    writes = ("train.npy", "validation.npy", "split.json", "accounting.parquet")
    keyed_as = {"corpus": "name"}

    corpus: str
    exclude: list[str]
    validation_share: float
    shards: Sequence[Stored[ExtractFeatures]]
    hours: float | None = optional(None)  # to train on; None for all

    def make(self, job: Job) -> None:
        from speechsyntax.features.split import split_corpus

        shards = [shard.folder for shard in self.shards]
        split_corpus(
            self.corpus, shards, self.exclude, self.validation_share, job.folder, self.hours
        )


def note_features(training: Path) -> None:
    """So that a training's folder can be used away from its store."""
    save_record(training / NOTED_FEATURES, features_behind(training))


def features_behind(training: Path) -> Features:
    """The settings of the log-mels that a model was trained on."""
    if (training / NOTED_FEATURES).exists():
        return load_record(training / NOTED_FEATURES, Features)
    store, record = training.parents[1], stored_record(training)
    try:
        while record["stage"] != ExtractFeatures.name:
            record = stored_record(store.joinpath(*needs_in(record)[0].parts[-2:]))
    except FileNotFoundError as error:
        raise UserError(
            f"{training}: does not say which features it was trained on, and {error.filename} is "
            "missing. Load it where it was trained, inside its results/store/."
        ) from error
    return ExtractFeatures.from_record(record).features
