"""These need only torch, NumPy and pytest. benchmarks/gpu runs them, and then the benchmark."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from plain_loops import PlainGan, batch_loss
from stores import random_walks, write_split

from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.train import GanTrainer
from speechsyntax.models.apc.model import load_model, untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer, train_apc
from speechsyntax.settings.schema import Code, Compute, GanTraining
from speechsyntax.training import loop
from speechsyntax.training.batches import utterance_errors
from speechsyntax.training.device import choose_hardware
from speechsyntax.training.lstm import cudnn_takes

pytestmark = pytest.mark.gpu
ITEMS = np.random.default_rng(0).uniform(-1, 1, (6, 16_384)).astype("f")
SMALL = ApcTraining(layers=2, hidden=64, batch_size=6)


def on_gpu(precision="auto"):
    return choose_hardware(Compute(device="cuda", precision=precision))


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 5e-2)])
def test_apcs_gradients_match_the_plain_loop_on_the_cpu(tmp_path, precision, tolerance):
    data = TrainingSet(write_split(tmp_path, random_walks(0, count=154, longest=300)))
    settings = ApcTraining(layers=3, hidden=64, batch_size=50, learning_rate=0.01, clip_norm=1e9)
    trainer = ApcTrainer(data, settings, Run(3, 0, 1), on_gpu(precision), tmp_path)
    trainer.max_frames, model = 5000, untrained_model(8, 64, 3, 0)
    for step in range(3):
        model.load_state_dict(trainer.network.state_dict())
        batch = [torch.tensor(x).float() for x in data.train.read(trainer.rows_of(step))]
        loss = batch_loss(model, batch, 3)
        expected = torch.autograd.grad(loss, list(model.parameters()))
        assert trainer.step(step).item() == pytest.approx(loss.item(), tolerance)
        for weight, own in zip(trainer.network.parameters(), expected, strict=True):
            assert (weight.grad.cpu() - own).norm() < tolerance * own.norm()


def test_a_bfloat16_lstm_that_cudnn_would_not_run_trains_in_float32(tmp_path):
    data, hardware = TrainingSet(write_split(tmp_path, random_walks(0))), on_gpu("bfloat16")
    assert cudnn_takes(torch.float32, hardware.device)
    with torch.backends.cudnn.flags(enabled=False):
        assert (
            ApcTrainer(data, SMALL, Run(1, 0, 1), hardware, tmp_path).hardware.dtype.itemsize == 4
        )


def test_scores_and_states_match_the_cpus_even_after_training():
    hardware, model, utterances = on_gpu("bfloat16"), untrained_model(8, 512, 3, 0), random_walks(1)
    x = torch.tensor(utterances[0])
    expected, states = np.concatenate(utterance_errors(model, utterances, 1)), model.layer_states(x)
    found = np.concatenate(utterance_errors(model.to(hardware.device), utterances, 1))
    assert found == pytest.approx(expected, abs=1e-5)
    torch.testing.assert_close(model.layer_states(x.cuda()).cpu(), states, atol=1e-3, rtol=0)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_batches_are_cut_to_fit_the_memory(tmp_path, precision):
    noise = np.random.default_rng(0).standard_normal((1500, 80)).astype(np.float16)
    data = TrainingSet(write_split(tmp_path, [noise[: 1500 - 4 * i] for i in range(260)]))
    hardware = replace(on_gpu(precision), memory_bytes=7e9)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    trainer = ApcTrainer(data, ApcTraining(), Run(3, 0, 2), hardware, tmp_path)
    for step in range(2):
        trainer.step(step)
    assert torch.cuda.max_memory_reserved() < 7e9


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
