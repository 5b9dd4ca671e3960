"""These need only torch, NumPy and pytest. benchmarks/gpu runs them, and then the benchmark."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from plain_loops import PlainGan, PlainGenerator, batch_loss
from stores import random_walks, write_split
from trainings import train_apc, train_gan

from speechsyntax.config.schema import Code, Compute, GanTraining
from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.model.train import GanTrainer, load_generators
from speechsyntax.models.apc.model import load_model, untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.training import loop
from speechsyntax.training.batches import utterance_errors
from speechsyntax.training.device import choose_hardware, tensor_cores
from speechsyntax.training.lstm import cudnn_takes

pytestmark = pytest.mark.gpu
ITEMS = np.random.default_rng(0).uniform(-1, 1, (6, 16_384)).astype("f")
SMALL = ApcTraining(layers=2, hidden=64, batch_size=6)
SAVING = Compute(device="cuda", save_every_seconds=0)


def on_gpu(precision="auto"):
    return choose_hardware(Compute(device="cuda", precision=precision))


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 5e-2)])
def test_apcs_gradients_match_the_plain_loop_on_the_cpu(tmp_path, precision, tolerance):
    data = TrainingSet(write_split(tmp_path, random_walks(0, count=154, longest=300)))
    settings = ApcTraining(layers=3, hidden=64, batch_size=50, learning_rate=0.01, clip_norm=1e9)
    trainer = ApcTrainer(data, settings, Run(3, 0, 1), on_gpu(precision), tmp_path)
    trainer.max_frames, model = 15_000, untrained_model(8, 64, 3, 0)
    for step in range(3):  # the later ones replay what the first recorded, with other weights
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
    data = TrainingSet(write_split(tmp_path, [noise[: 1500 - 5 * i] for i in range(260)]))
    hardware = replace(on_gpu(precision), memory_bytes=7e9)
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    trainer = ApcTrainer(data, ApcTraining(), Run(3, 0, 2), hardware, tmp_path)
    for step in range(2):
        trainer.step(step)
    trainer.held_out_losses(data.train, hardware.dtype)
    assert 3e9 < torch.cuda.max_memory_reserved() < 7e9


@pytest.mark.parametrize(
    ("samples", "width", "precision"),
    [(32_768, 2, "float32"), (16_384, 32, "float32"), (16_384, 32, "bfloat16")],
)
def test_gan_steps_match_the_plain_loop(tmp_path, samples, width, precision):
    # On a CPU too, bfloat16 moves the generator's gradient for so small a batch by up to 0.24.
    tolerance, drift = {"float32": (0.01, 0.03), "bfloat16": (0.3, 0.6)}[precision]
    settings = GanTraining(width=width, batch_size=4, critic_updates=2, learning_rate=1e-6)
    items = np.tile(ITEMS, samples // ITEMS.shape[1])
    trainer = GanTrainer(items, Code(), settings, 4, on_gpu(precision), tmp_path)
    torch.backends.cudnn.benchmark = False  # its search would take most of the test's time
    plain, start = PlainGan(trainer), PlainGan(trainer)
    for step in range(4):  # the first is run, the second recorded, and the rest only replayed
        losses = trainer.step(step)
        with tensor_cores(False):
            expected = plain.step(*trainer.draw(step))
        torch.testing.assert_close(losses, expected, atol=tolerance / 20, rtol=tolerance / 20)
        for name in ("generator", "critic", "q"):
            found, own = (flat(getattr(gan, name), "grad") for gan in (trainer, plain))
            assert (found - own).norm() < tolerance * own.norm(), (step, name)
    for name in ("generator", "critic", "q"):
        found, own, first = (flat(getattr(gan, name), "data") for gan in (trainer, plain, start))
        assert (found - own).norm() < drift * (own - first).norm(), name


def flat(network, part):
    """In the plain networks' order."""
    named = [getattr(weight, part) for _, weight in sorted(network.named_parameters())]
    swap = not isinstance(network, PlainGenerator)
    return torch.cat([(w.transpose(1, 2) if swap and w.ndim == 3 else w).flatten() for w in named])


def test_a_step_never_waits_for_the_device(tmp_path):
    data = TrainingSet(write_split(tmp_path, random_walks(0)))
    apc = ApcTrainer(data, SMALL, Run(1, 0, 1), on_gpu(), tmp_path)
    gan = GanTrainer(ITEMS, Code(), GanTraining(width=2, batch_size=3), 3, on_gpu(), tmp_path)
    for trainer in (apc, gan):
        for step in range(2):  # these record the graphs
            trainer.step(step)
        torch.cuda.set_sync_debug_mode("error")
        try:
            losses = trainer.step(2)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert losses.isfinite().all()


def stop_before_the_end(train, monkeypatch):
    with monkeypatch.context() as stopped:
        stopped.setattr(loop, "save_checkpoint", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train()


def test_apc_resumes_exactly_and_its_model_opens_on_a_cpu(tmp_path, monkeypatch):
    split = write_split(tmp_path, random_walks(0, longest=200))
    train = partial(train_apc, split, SMALL, Run(1, 0, 3), SAVING)
    train(tmp_path / "whole")
    stop_before_the_end(partial(train, tmp_path / "resumed"), monkeypatch)
    train(tmp_path / "resumed")
    whole, resumed = (load_model(tmp_path / name / "model.pt")[0] for name in ("whole", "resumed"))
    torch.testing.assert_close(whole.state_dict(), resumed.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize(("device", "tolerance"), [("cuda", 0), ("cpu", 1e-4)])
def test_a_gan_resumes_on_either_device(tmp_path, monkeypatch, device, tolerance):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)
    train = partial(train_gan, ITEMS, Code(), GanTraining(width=2, batch_size=3), 4)
    compute = replace(SAVING, precision="float32")
    train(compute, tmp_path / "whole")
    stop_before_the_end(partial(train, compute, tmp_path / "resumed"), monkeypatch)
    train(replace(compute, device=device), tmp_path / "resumed")
    whole, resumed = (load_generators(tmp_path / n / "model.pt")[0] for n in ("whole", "resumed"))
    torch.testing.assert_close(whole.state_dict(), resumed.state_dict(), atol=tolerance, rtol=0)
