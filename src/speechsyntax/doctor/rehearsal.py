"""A few real steps of a planned training, on noise of its data's shape.

The training's own script makes the trainer, so a new learner needs no code here.
"""

import runpy
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch

from speechsyntax.config.schema import Compute
from speechsyntax.doctor.corpus_sizes import features_of, size_of
from speechsyntax.features.noted import NOTED_FEATURES
from speechsyntax.features.shards import INDEX, ShardWriter
from speechsyntax.io.files import write_json
from speechsyntax.models.units.store import CENTRES
from speechsyntax.store.job import call
from speechsyntax.store.layout import SCRIPTS
from speechsyntax.store.records import save_record
from speechsyntax.store.steps import Step, with_upstream
from speechsyntax.training.device import choose_hardware
from speechsyntax.training.loop import Trainer
from speechsyntax.training.settings import LstmTraining

FIRST_SHARE_ON_A_CPU = 1 / 64
BATCHES = 20  # the most steps that a stand-in can take
# Passes through a network: for each of the critic's updates, and for the generator's and Q's.
CRITIC_PASSES, GENERATOR_PASSES = 11, 10


@dataclass(frozen=True)
class Rehearsed:
    seconds_a_step: float
    share: float  # of a real step that each timed one was
    model_bytes: int
    state_bytes: int  # with the optimisers'


def can_rehearse(step: Step) -> bool:
    """Whether it trains as the GANs do, or as APC does: on batches of one corpus's utterances."""
    is_like_apc = isinstance(step.settings.get("training"), LstmTraining) and len(step.needs) == 1
    return (is_like_apc or step.rule == "train_gan") and (SCRIPTS / f"{step.rule}.py").exists()


def split_behind(step: Step) -> Step | None:
    return next((need for need in with_upstream([step]).values() if need.rule == "split"), None)


def samples_of(gan: Step) -> int:
    """The length of each of its items."""
    return gan.needs["items"][0].settings["items"].samples


def steps_of(step: Step) -> int:
    if not (split := split_behind(step)):
        return step.settings["steps"]
    training = step.settings["training"]
    per_epoch = int(np.ceil(size_of(split).utterances / training.batch_size))
    return min(step.settings["run"].epochs * per_epoch, training.max_steps or 2**62)


def rehearse(step: Step, compute: Compute, seconds: float) -> Rehearsed:
    """With as much of each step as `seconds` allow."""
    deadline = time.monotonic() + seconds
    share = 1 if choose_hardware(compute).is_gpu else FIRST_SHARE_ON_A_CPU
    while True:
        found = _timed(step, share, compute, deadline)
        # Enough for two steps, were the cost in proportion. It grows more slowly than that.
        fitting = (deadline - time.monotonic()) / found.seconds_a_step / 2
        if share == 1 or fitting < min(1, 2 * found.share):
            return found
        share = min(1, fitting)


def _timed(step: Step, share: float, compute: Compute, deadline: float) -> Rehearsed:
    with tempfile.TemporaryDirectory() as folder:
        trainer, shares = stand_in(step, share, compute, Path(folder))
        taken = []
        for done, share_of_step in enumerate(shares[: None if share == 1 else 2]):
            started = time.monotonic()
            trainer.step(done).cpu()  # waits for a GPU
            seconds = time.monotonic() - started
            taken.append(seconds / share_of_step)
            if time.monotonic() + seconds > deadline:
                break
        return Rehearsed(
            median(taken[len(taken) // 2 :]),  # the first also set things up
            1 if share == 1 else median(shares),
            _bytes_in(trainer.model()),
            _bytes_in([part.state_dict() for part in trainer.parts().values()]),
        )


def _bytes_in(value: Any) -> int:
    if isinstance(value, torch.Tensor):
        return value.nbytes
    inner: Sequence[Any] = [*value.values()] if isinstance(value, dict) else value
    return sum(map(_bytes_in, inner)) if isinstance(inner, list) else 0


def stand_in(
    step: Step, share: float, compute: Compute, folder: Path
) -> tuple[Trainer, list[float]]:
    """A trainer that does about `share` of each step's work, and just what share in each."""
    if split := split_behind(step):
        return _on_utterances(step, split, share, compute, folder)
    return _gan(step, share, compute, folder)


def _trainer(step: Step, training: Any, compute: Compute, folder: Path) -> Any:
    """From the step's script, with other `training` settings, and its data in `folder`."""
    given: dict[str, Any] = {need: [folder] for need in step.needs}
    given |= step.settings | {"training": training}
    compute = replace(compute, precision=given.pop("precision"))
    offered = {"out": folder, "files": {}, "compute": compute, "threads": compute.threads}
    main = runpy.run_path(str(SCRIPTS / f"{step.rule}.py"))["main"]
    return call(main, given, offered | {"hardware": choose_hardware(compute)})


def _gan(step: Step, share: float, compute: Compute, folder: Path) -> tuple[Trainer, list[float]]:
    """Cut down, it has one update of the critic, and then a smaller batch."""
    whole = training = step.settings["training"]
    passes = CRITIC_PASSES * whole.critic_updates + GENERATOR_PASSES
    if share < 1:
        kept = (CRITIC_PASSES + GENERATOR_PASSES) / passes
        batch = min(whole.batch_size, max(1, round(whole.batch_size * share / kept)))
        training = replace(whole, critic_updates=1, batch_size=batch)
        share = kept * batch / whole.batch_size
    items = np.random.default_rng(0).uniform(-1, 1, (64, samples_of(step)))
    np.save(folder / "items.npy", items.astype(np.float32))
    return _trainer(step, training, compute, folder), [share] * BATCHES


def _on_utterances(
    step: Step, split: Step, share: float, compute: Compute, folder: Path
) -> tuple[Trainer, list[float]]:
    """Cut down, it has shorter utterances. Fewer of them would each take longer."""
    size, features, training = size_of(split), features_of(split), step.settings["training"]
    units = step.all_needs[0].settings.get("quantising")  # it needs a split, or the units of one
    batch = min(training.batch_size, int(np.ceil(size.utterances)))
    frames = 1000 * size.seconds / (units.unit_ms if units else features.hop_ms)
    # APC keeps its n with the run, and CPC with the objective.
    ahead = max(getattr(settings, "n", 1) for settings in step.settings.values())
    predictions = np.maximum(frames - ahead, 1)

    random, index = np.random.default_rng(0), np.zeros(batch * BATCHES, INDEX)
    index["frames"] = ahead + np.ceil(share * random.choice(predictions, len(index)))
    longest = int(index["frames"].max())
    if units:
        _write_units(random.integers(units.count, size=(longest, 1)), units.count, folder)
    else:
        _write_frames(random.standard_normal((longest, features.mels)), folder)
    for part in ("train", "validation"):
        np.save(folder / f"{part}.npy", index)
    save_record(folder / NOTED_FEATURES, features)  # or `note_features` would look in the store

    trainer = _trainer(step, replace(training, batch_size=batch, max_steps=None), compute, folder)
    made = [(index["frames"][trainer.rows_of(done)] - ahead).mean() for done in range(BATCHES)]
    return trainer, [float(count / predictions.mean()) for count in made]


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
