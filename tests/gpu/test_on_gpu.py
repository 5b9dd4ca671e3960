"""These need only torch, NumPy and pytest. benchmarks/gpu runs them, and then the benchmark."""

import numpy as np
import pytest
import torch
from plain_loops import PlainGan, apc_loss
from stores import random_walks, write_split

from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.train import GanTrainer
from speechsyntax.models.apc.batches import make_groups, set_gradient, utterance_errors
from speechsyntax.models.apc.model import load_model, untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer, train_apc
from speechsyntax.settings.schema import Code, Compute, GanTraining
from speechsyntax.training import loop
from speechsyntax.training.device import choose_hardware

pytestmark = pytest.mark.gpu
ITEMS = np.random.default_rng(0).uniform(-1, 1, (6, 16_384)).astype("f")
SMALL = ApcTraining(layers=2, hidden=64, batch_size=6)


def on_gpu(precision="auto"):
    return choose_hardware(Compute(device="cuda", precision=precision))


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 5e-2)])
def test_apcs_gradient_matches_the_plain_loop_on_the_cpu(precision, tolerance):
    hardware, model, utterances = on_gpu(precision), untrained_model(8, 64, 3, 0), random_walks(0)
    loss = apc_loss(model, [torch.tensor(x) for x in utterances], 3)
    expected = torch.cat([g.flatten() for g in torch.autograd.grad(loss, list(model.parameters()))])
    set_gradient(
        model.cuda(), make_groups(utterances, 3, 300, packed=True, pinned=True), hardware.dtype
    )
    found = torch.cat([weight.grad.flatten() for weight in model.parameters()]).cpu()
    assert (found - expected).norm() < tolerance * expected.norm()


def test_scores_match_the_cpus():
    hardware, model, utterances = on_gpu("float32"), untrained_model(8, 64, 3, 0), random_walks(1)
    expected = np.concatenate(utterance_errors(model, utterances, 1))
    found = np.concatenate(utterance_errors(model.to(hardware.device), utterances, 1))
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("width", [2, 32])
def test_a_gan_step_matches_the_plain_loop(tmp_path, width):
    settings = GanTraining(width=width, batch_size=3, critic_updates=1)
    trainer = GanTrainer(ITEMS, Code(), settings, 2, on_gpu("float32"), tmp_path)
    plain = PlainGan(trainer)
    for step in range(2):
        torch.testing.assert_close(
            trainer.step(step), plain.step(*trainer.draw(step)), atol=1e-2, rtol=1e-2
        )


def test_a_step_never_waits_for_the_device(tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0)))
    apc = ApcTrainer(data, SMALL, Run(1, 0, 1), on_gpu(), tmp_path)
    gan = GanTrainer(ITEMS, Code(), GanTraining(width=2, batch_size=3), 2, on_gpu(), tmp_path)
    for trainer in (apc, gan):
        trainer.step(0)
        torch.cuda.set_sync_debug_mode("error")
        try:
            losses = trainer.step(1)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert losses.isfinite().all()


def test_training_resumes_and_its_model_opens_on_a_cpu(tmp_path, monkeypatch):
    split, compute = (
        write_split(tmp_path, random_walks(0)),
        Compute(device="cuda", save_every_seconds=0),
    )
    train_apc(split, SMALL, Run(1, 0, 3), compute, tmp_path / "whole")
    with monkeypatch.context() as stopped:
        stopped.setattr(loop, "save_checkpoint", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train_apc(split, SMALL, Run(1, 0, 3), compute, tmp_path / "resumed")
    train_apc(split, SMALL, Run(1, 0, 3), compute, tmp_path / "resumed")
    whole, resumed = (load_model(tmp_path / name / "model.pt")[0] for name in ("whole", "resumed"))
    torch.testing.assert_close(whole.state_dict(), resumed.state_dict(), atol=1e-3, rtol=1e-2)
