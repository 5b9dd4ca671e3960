"""The GPU's branches, on a device that holds no data but refuses a tensor left on the host."""

import numpy as np
import pytest
import torch
from learners import TRAINERS
from stores import random_walks, write_split
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from speechsyntax.config.schema import Code, GanTraining
from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.model.train import GanTrainer
from speechsyntax.models.apc.model import APC
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training import tiles
from speechsyntax.training.batches import group_errors, make_groups
from speechsyntax.training.device import Hardware
from speechsyntax.training.lstm import cudnn_takes

META = torch.device("meta")
pytestmark = pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])


class OneDevice(TorchDispatchMode):
    """Some operations on `meta` let a host tensor pass, where a GPU would fail or wait for it."""

    def __torch_dispatch__(self, operation, _, arguments=(), options=None):
        tensors = [t for t in tree_leaves((arguments, options)) if torch.is_tensor(t) and t.ndim]
        assert len({tensor.device for tensor in tensors}) <= 1, operation
        return operation(*arguments, **options or {})


def assert_steps_on_the_device(trainer):
    for part in trainer.parts().values():
        for group in getattr(part, "param_groups", ()):
            group["fused"] = False  # `meta` has no fused optimisers
    with OneDevice():
        losses = trainer.step(0)
    assert (losses.device, losses.shape) == (META, (len(trainer.loss_names),))
    for part in trainer.parts().values():
        for weight in part.parameters() if isinstance(part, torch.nn.Module) else ():
            assert (weight.grad.device, weight.grad.dtype) == (META, torch.float32)


@pytest.fixture(autouse=True)
def short_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_STEPS", 4)  # `meta` takes each time step in Python


def test_apc_trains(dtype, tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0, longest=8)))
    settings, hardware = ApcTraining(layers=2, hidden=8, batch_size=6), Hardware(META, dtype, 8e9)
    assert_steps_on_the_device(ApcTrainer(data, settings, Run(1, 0, 1), hardware, tmp_path))


@pytest.mark.parametrize("trainer_in", TRAINERS)
def test_the_other_learners_train_and_score(dtype, trainer_in, tmp_path):
    trainer = trainer_in(tmp_path, Hardware(META, dtype, 8e9), longest=8)
    assert_steps_on_the_device(trainer)
    (group,) = trainer.batch(1)
    with torch.no_grad():
        errors = group_errors(trainer.network.eval(), group, dtype)
    assert (errors.device, errors.dtype, len(errors)) == (META, torch.float32, group.lengths.sum())


def test_an_lstm_that_runs_step_by_step_is_noticed(dtype):
    assert not cudnn_takes(dtype, META)


def test_apc_scores(dtype):
    utterances = random_walks(0, longest=8)
    (group,) = make_groups(utterances, 1, 10**6, "packed")
    with torch.no_grad():
        errors = group_errors(APC(8, 8, 2).to(META), group, dtype)
    assert (errors.device, errors.dtype) == (META, torch.float32)
    assert errors.shape == (sum(len(x) - 1 for x in utterances),)


@pytest.mark.parametrize(("samples", "code"), [(16_384, Code()), (32_768, Code("binary", 3))])
def test_the_gan_trains(dtype, samples, code, tmp_path):
    items, settings = np.zeros((6, samples), "f"), GanTraining(width=32, critic_updates=1)
    hardware = Hardware(META, dtype, 8e9)
    assert_steps_on_the_device(GanTrainer(items, code, settings, 1, hardware, tmp_path))
