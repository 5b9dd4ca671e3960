"""A planned training, on noise of its data's shape, whole or cut down to a share of each step."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from speechsyntax.config.schema import Compute, Features
from speechsyntax.doctor.corpus_sizes import CorpusSize, features_of, size_of
from speechsyntax.features.shards import INDEX, ShardWriter
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.gan.stages import TrainGan
from speechsyntax.io.files import write_json
from speechsyntax.models.family import NetworkTraining
from speechsyntax.models.units.store import CENTRES
from speechsyntax.store.stage import Job, Stage, Stored
from speechsyntax.store.steps import Step, with_upstream
from speechsyntax.training.loop import Trainer
from speechsyntax.training.utterance_trainer import UtteranceTrainer

BATCHES = 20  # the most steps that a stand-in can take
# Passes through a network: for each of the critic's updates, and for the generator's and Q's.
CRITIC_PASSES, GENERATOR_PASSES = 11, 10


@dataclass
class StandIn:
    trainer: Trainer
    shares: list[float]  # each of its steps' work, as a share of a real step's


def can_stand_in(step: Step[Stage]) -> bool:
    return isinstance(step.spec, NetworkTraining | TrainGan) and len(step.needs) == 1


def split_behind(step: Step[Stage]) -> Step[SplitCorpus] | None:
    splits: list[Any] = [s for s in with_upstream([step]).values() if s.stage == SplitCorpus.name]
    return splits[0] if splits else None


def samples_of(gan: Step[Stage]) -> int:
    """The length of each of its items."""
    return gan.needs["items"][0].settings["items"]["samples"]


def steps_of(step: Step[Stage]) -> int:
    if not (split := split_behind(step)):
        return step.settings["steps"]
    training = step.settings["training"]
    per_epoch = int(np.ceil(size_of(split).utterances / training["batch_size"]))
    return min(step.settings["run"]["epochs"] * per_epoch, training["max_steps"] or 2**62)


def stand_in(step: Step[Stage], share: float, compute: Compute, folder: Path) -> StandIn:
    job = Job(folder, compute, {})
    if isinstance(step.spec, TrainGan):
        return _gan(step.spec, samples_of(step), share, job)
    split = split_behind(step)
    assert split
    return _lstm(step, size_of(split), features_of(split), share, job)


def _gan(spec: TrainGan, samples: int, share: float, job: Job) -> StandIn:
    """Cut down, it has one update of the critic, and then a smaller batch."""
    whole = settings = spec.training
    passes = CRITIC_PASSES * whole.critic_updates + GENERATOR_PASSES
    if share < 1:
        kept = (CRITIC_PASSES + GENERATOR_PASSES) / passes
        batch = min(whole.batch_size, max(1, round(whole.batch_size * share / kept)))
        settings = replace(whole, critic_updates=1, batch_size=batch)
        share = kept * batch / whole.batch_size
    items = np.random.default_rng(0).uniform(-1, 1, (64, samples)).astype(np.float32)
    np.save(job.folder / "items.npy", items)
    trainer = replace(spec, training=settings, items=Stored(job.folder)).trainer(job)
    return StandIn(trainer, [share] * BATCHES)


def _lstm(
    step: Step[Stage], size: CorpusSize, features: Features, share: float, job: Job
) -> StandIn:
    """Cut down, it has shorter utterances. Fewer of them would each take longer."""
    ((need, (data,)),) = step.needs.items()  # a split, or the units made from one
    units = data.settings.get("quantising")
    random, training = np.random.default_rng(0), step.settings["training"]
    batch = min(training["batch_size"], int(np.ceil(size.utterances)))
    frames = 1000 * size.seconds / (units["unit_ms"] if units else features.hop_ms)
    ahead = 1 if units else _frames_ahead(step)
    predictions = np.maximum(frames - ahead, 1)

    index = np.zeros(batch * BATCHES, INDEX)
    index["frames"] = ahead + np.ceil(share * random.choice(predictions, len(index)))
    longest = int(index["frames"].max())
    if units:
        _write_units(random.integers(units["count"], size=(longest, 1)), units["count"], job.folder)
    else:
        _write_frames(random.standard_normal((longest, features.mels)), job.folder)
    for part in ("train", "validation"):
        np.save(job.folder / f"{part}.npy", index)

    changes: dict[str, Any] = {need: Stored(job.folder)}
    changes["training"] = replace(vars(step.spec)["training"], batch_size=batch, max_steps=None)
    spec = replace(step.spec, **changes)
    assert isinstance(spec, NetworkTraining)
    trainer = spec.trainer(job)
    assert isinstance(trainer, UtteranceTrainer)
    made = [(index["frames"][trainer.rows_of(done)] - ahead).mean() for done in range(BATCHES)]
    return StandIn(trainer, [float(own / predictions.mean()) for own in made])


def _frames_ahead(step: Step[Stage]) -> int:
    """APC keeps its n with the run, and CPC with the objective."""
    groups = [own for own in step.settings.values() if isinstance(own, dict)]
    return max(group.get("n", 1) for group in groups)


def _write_frames(frames: np.ndarray, folder: Path) -> None:
    mels = frames.shape[1]
    with ShardWriter(folder, mels, "<f2") as writer:
        writer.add(frames)
    write_json(folder / "split.json", {"shards": ["."], "mean": [0] * mels, "std": [1] * mels})


def _write_units(units: np.ndarray, count: int, folder: Path) -> None:
    with ShardWriter(folder, 1, "<u2") as writer:
        writer.add(units)
    summary = {"shards": ["."], "counts": [1] * (count + 1), "mean": [], "std": []}
    write_json(folder / "split.json", summary)
    np.save(folder / CENTRES, np.zeros((count, 1), np.float32))
