"""A few real steps of each kind of training, and what the whole of it will cost."""

import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import torch

from speechsyntax.config.schema import Compute
from speechsyntax.doctor import stand_ins
from speechsyntax.doctor.corpus_sizes import size_of
from speechsyntax.gan.stages import TrainGan
from speechsyntax.io.files import digest
from speechsyntax.store.stage import Stage
from speechsyntax.store.steps import Step
from speechsyntax.training.device import choose_hardware

FIRST_SHARE_ON_A_CPU = 1 / 64


@dataclass(frozen=True)
class Rehearsed:
    seconds_a_step: float
    share: float  # of a real step that each timed one was
    model_bytes: int
    state_bytes: int  # with the optimisers'


def alike(trainings: Iterable[Step[Stage]]) -> list[list[Step[Stage]]]:
    """Those whose steps cost the same. The first of each has the most data."""
    groups: dict[str, list[Step[Stage]]] = {}
    for step in sorted(trainings, key=lambda own: (-_utterances(own), own.folder)):
        groups.setdefault(digest(_what_a_step_costs_by(step)), []).append(step)
    return sorted(groups.values(), key=lambda group: group[0].folder)


def _utterances(step: Step[Stage]) -> float:
    split = stand_ins.split_behind(step)
    return size_of(split).utterances if split else 0


def _what_a_step_costs_by(step: Step[Stage]) -> list[object]:
    if isinstance(step.spec, TrainGan):
        samples = stand_ins.samples_of(step)
        return [step.stage, step.settings["training"] | {"seed": 0}, samples]
    split = stand_ins.split_behind(step)
    speech = split and [shard.key for shard in split.needs["shards"]]
    units = [need.settings.get("quantising") for need in step.all_needs]
    return [step.stage, step.settings | {"run": None}, speech, units]


def rehearse(step: Step[Stage], compute: Compute, seconds: float) -> Rehearsed:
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


def _timed(step: Step[Stage], share: float, compute: Compute, deadline: float) -> Rehearsed:
    with tempfile.TemporaryDirectory() as folder:
        stand_in = stand_ins.stand_in(step, share, compute, Path(folder))
        trainer, taken = stand_in.trainer, []
        for done, own_share in enumerate(stand_in.shares[: None if share == 1 else 2]):
            started = time.monotonic()
            trainer.step(done).cpu()  # waits for a GPU
            seconds = time.monotonic() - started
            taken.append(seconds / own_share)
            if time.monotonic() + seconds > deadline:
                break
        return Rehearsed(
            median(taken[len(taken) // 2 :]),  # the first also set things up
            1 if share == 1 else median(stand_in.shares),
            _bytes_in(trainer.model()),
            _bytes_in([part.state_dict() for part in trainer.parts().values()]),
        )


def _bytes_in(value: Any) -> int:
    if isinstance(value, torch.Tensor):
        return value.nbytes
    inner: Sequence[Any] = [*value.values()] if isinstance(value, dict) else value
    return sum(map(_bytes_in, inner)) if isinstance(inner, list) else 0
