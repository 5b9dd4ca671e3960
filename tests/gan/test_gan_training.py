from dataclasses import replace

import numpy as np
import pytest
import torch
from plain_loops import PlainDiscriminator, PlainGan, PlainGenerator, critic_losses, phase_shuffle
from torch.nn.modules.module import register_module_forward_hook
from trainings import train_gan

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Code, Compute, GanTraining, Sweep
from speechsyntax.gan.model import convolution, fourier, train
from speechsyntax.gan.model.codes import training_codes
from speechsyntax.gan.model.critic_gradient import set_critic_gradient
from speechsyntax.gan.model.networks import Discriminator, Generator, PhaseShuffle
from speechsyntax.gan.model.sweep import run_sweep
from speechsyntax.gan.model.train import GanTrainer, RmsProp, load_generators
from speechsyntax.training.device import Hardware

CPU = Hardware(torch.device("cpu"), torch.float32, 8e9)
TINY = GanTraining(width=2, batch_size=3, critic_updates=2)
ITEMS = np.random.default_rng(0).uniform(-1, 1, (6, 16_384)).astype("f")


@pytest.fixture(params=["folded", "matrix", "fourier", "gpu"])
def either_layout(request, monkeypatch):
    monkeypatch.setattr(
        convolution, "MATRIX_PRODUCT_CHANNELS", 1 if request.param == "matrix" else 999
    )
    monkeypatch.setattr(convolution, "_on_gpu", lambda _: request.param == "gpu")
    if request.param == "fourier":
        monkeypatch.setattr(convolution, "FOURIER_CHANNEL_PAIRS", range(2**21))
        monkeypatch.setattr(convolution, "FOURIER_STEPS", 0)
        monkeypatch.setattr(fourier, "TILES_AT_ONCE", 8)  # so that batches go in parts


def with_biases(network):
    for layer in network.layers:
        torch.nn.init.normal_(layer.bias, 0, 0.05)
    return network


def assert_same_gradients(ours, plain):
    expected = dict(plain.named_parameters())
    for name, weight in ours.named_parameters():
        found = weight.grad.transpose(1, 2) if weight.ndim == 3 else weight.grad
        assert (found - expected[name].grad).norm() <= 1e-3 * expected[name].grad.norm() + 1e-6, (
            name
        )


@pytest.mark.parametrize(
    ("samples", "counts"),
    [
        (16_384, [19_065_345, 17_427_969, 17_493_509]),
        (32_768, [73_149_953, 69_875_201, 70_006_277]),
    ],
)
def test_parameter_counts(samples, counts):
    with torch.device("meta"):
        networks = (
            Generator(samples, 64),
            Discriminator(samples, 64, 1),
            Discriminator(samples, 64, 5),
        )
    assert [sum(weight.numel() for weight in n.parameters()) for n in networks] == counts


def test_the_shapes_of_table_1():
    shapes = []
    generator, critic = Generator(32_768, 64), Discriminator(32_768, 64, 1)
    generator.layers[0].register_forward_pre_hook(lambda _, x: shapes.append(tuple(x[0].shape[1:])))
    for layer in [*generator.layers, *critic.layers]:
        layer.register_forward_hook(lambda _, __, y: shapes.append(tuple(y.shape[1:])))
    with torch.no_grad():
        assert critic(generator(torch.zeros(1, 100)), [0] * 4).shape == (1, 1)
    assert shapes == [
        (16, 2048), (64, 1024), (256, 512), (1024, 256), (4096, 128), (16384, 64), (32768, 1),
        (8192, 64), (2048, 128), (512, 256), (128, 512), (32, 1024), (16, 2048),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("shift", "expected"),
    [
        (2, [2, 1, 0, 1, 2, 3]),
        (1, [1, 0, 1, 2, 3, 4]),
        (0, [0, 1, 2, 3, 4, 5]),
        (-1, [1, 2, 3, 4, 5, 4]),
        (-2, [2, 3, 4, 5, 4, 3]),
    ],
)
@pytest.mark.parametrize("kind", [int, torch.tensor])
def test_phase_shuffle_reflects(shift, expected, kind):
    x = torch.arange(6.0, dtype=torch.float64).reshape(1, 6, 1).requires_grad_()
    assert PhaseShuffle.apply(x, kind(shift)).flatten().tolist() == expected
    assert phase_shuffle(x.transpose(1, 2), shift).flatten().tolist() == expected
    signals = torch.randn(2, 12, 3, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: PhaseShuffle.apply(x, kind(shift)), signals)
    wide = torch.randn(2, 12, 16).bfloat16()  # these channels are moved 16 bytes at a time
    plain = phase_shuffle(wide.transpose(1, 2), shift).transpose(1, 2)
    assert torch.equal(PhaseShuffle.apply(wide, kind(shift)), plain)


@pytest.mark.parametrize("samples", [16_384, 32_768])
def test_networks_match_plain_convolutions(samples, either_layout):
    torch.manual_seed(0)
    ours = with_biases(Generator(samples, 2)), with_biases(Discriminator(samples, 2, 5))
    plain, inputs = (PlainGenerator(ours[0]), PlainDiscriminator(ours[1])), torch.randn(2, 100)
    outputs = [q(generator(inputs), [1, -2, 0, 2]) for generator, q in (ours, plain)]
    torch.testing.assert_close(*outputs)
    for output in outputs:
        output.square().sum().backward()
    for network, reference in zip(ours, plain, strict=True):
        assert_same_gradients(network, reference)


@pytest.mark.parametrize("samples", [16_384, 32_768])
def test_the_gradient_penalty_matches_a_double_backward(samples, either_layout):
    torch.manual_seed(1)
    critic = with_biases(Discriminator(samples, 2, 1))
    plain, shifts = PlainDiscriminator(critic), torch.randint(-2, 3, (3, 4)).tolist()
    real, fake, blend = torch.randn(3, samples), torch.randn(3, samples), torch.rand(3)
    distance, penalty = critic_losses(plain, real, fake, blend, shifts)
    (10 * penalty - distance).backward()
    found = set_critic_gradient(critic, real, fake, blend, shifts, 10, torch.float32)
    assert found.tolist() == pytest.approx([distance.item(), penalty.item()], abs=1e-5)
    assert_same_gradients(critic, plain)


@pytest.mark.parametrize("seed", range(12))
def test_the_fourier_products_match_a_plain_convolution(seed):
    torch.manual_seed(seed)
    stride, (batch, tiles, short, long) = (2, 4)[seed % 2], torch.randint(1, 6, (4,)).tolist()
    weight = torch.randn(short, 25, long, dtype=torch.float64, requires_grad=True)
    x = torch.randn(batch, 16 * tiles * stride, long, dtype=torch.float64, requires_grad=True)
    y = torch.conv1d(x.mT, weight.mT, None, stride, 12).mT
    dy = torch.randn_like(y)
    expected = y, *torch.autograd.grad(y, (x, weight), dy)
    kernel, x, dy = fourier.FourierKernel(weight.float(), stride), x.detach().float(), dy.float()
    found = kernel.down(x), kernel.up(dy), kernel.gradient(x, dy)
    for ours, plain in zip(found, expected, strict=True):
        assert (ours - plain).norm() < 1e-6 * plain.norm()


def test_only_large_float32_layers_on_a_cpu_take_the_fourier_way():
    def takes_it(channels=64, dtype=torch.float32, steps=1024, device="cpu"):
        weight = torch.zeros(2 * channels, 25, channels, device=device)
        return isinstance(convolution.kernel_for(weight, 4, dtype, steps), fourier.FourierKernel)

    assert takes_it()
    assert not (takes_it(8) or takes_it(steps=192) or takes_it(dtype=torch.bfloat16))
    assert not takes_it(device="meta")


def test_whole_steps_match_the_plain_loop(tmp_path):
    trainer = GanTrainer(ITEMS, Code(), TINY, 3, CPU, tmp_path)
    plain = PlainGan(trainer)
    for step in range(3):
        torch.testing.assert_close(
            trainer.step(step), plain.step(*trainer.draw(step)), atol=1e-3, rtol=1e-3
        )


def test_qs_optimiser_follows_tensorflows_equations():
    gradients = np.random.default_rng(0).normal(size=(300, 4)) * [1, 1e-3, 1e-5, 1e-7]
    weight = torch.zeros(4, dtype=torch.float64)
    optimiser, expected, mean_square = RmsProp([weight], 1e-4), np.zeros(4), np.ones(4)
    for gradient in gradients:
        weight.grad = torch.tensor(gradient)
        optimiser.step()
        mean_square = 0.9 * mean_square + 0.1 * gradient**2
        expected -= 1e-4 * gradient / np.sqrt(mean_square + 1e-10)
        np.testing.assert_allclose(weight, expected, rtol=1e-7)


@pytest.mark.parametrize("code", [Code("one-hot", 5), Code("binary", 3)])
def test_qs_loss_reaches_the_generator(tmp_path, code):
    trainer = GanTrainer(ITEMS, code, TINY, 1, CPU, tmp_path)
    trainer.generator_adam.param_groups[0]["lr"] = 0
    before = [weight.clone() for weight in trainer.q_weights]
    q_loss = trainer.step(0)[2].item()
    assert q_loss == pytest.approx(np.log(5 if code.code == "one-hot" else 2), abs=0.02)
    assert set(trainer.generator.parameters()) <= set(trainer.q_weights)
    assert not any(torch.equal(a, b) for a, b in zip(before, trainer.q_weights, strict=True))


def test_shared_shifts_change_only_the_critics_shifts_for_the_fakes(tmp_path):
    own, shared = (
        np.array(GanTrainer(ITEMS, Code(), settings, 1, CPU, tmp_path).draw(0)[3])
        for settings in (TINY, replace(TINY, shared_shifts=True))
    )
    assert not np.array_equal(own, shared)
    own[:-1, 1] = own[:-1, 0]
    assert np.array_equal(own, shared)


def test_fiwgan_sets_one_or_two_bits():
    codes = training_codes(Code("binary", 3))
    assert len(np.unique(codes, axis=0)) == 6 and set(codes.sum(1)) == {1, 2}


def test_training_saves_samples_and_keeps_the_untrained_generator(tmp_path):
    train_gan(ITEMS, Code(), TINY, 2, Compute(device="cpu"), tmp_path)
    trained, untrained, _ = load_generators(tmp_path / "model.pt")
    start = GanTrainer(ITEMS, Code(), TINY, 2, CPU, tmp_path).generator
    assert torch.equal(untrained.dense.weight, start.dense.weight)
    assert not torch.equal(trained.dense.weight, start.dense.weight)
    assert (tmp_path / "samples/step000002.wav").stat().st_size == 44 + 5 * 2 * 16_384


def test_the_sweep_is_not_rounded_for_the_tensor_cores(tmp_path, monkeypatch):
    train_gan(ITEMS, Code("one-hot", 2), TINY, 1, Compute(device="cpu"), tmp_path)
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    seen = set()
    with register_module_forward_hook(lambda *_: seen.add(torch.backends.cudnn.allow_tf32)):
        run_sweep(tmp_path / "model.pt", Sweep((1,), 2), (), CPU, tmp_path)
    assert seen == {False}


def test_nan_stops_training(tmp_path):
    with pytest.raises(UserError, match="NaN"):
        train_gan(ITEMS * np.nan, Code(), TINY, 2, Compute(), tmp_path)


def test_only_lasting_silence_stops_training(tmp_path):
    trainer = GanTrainer(ITEMS, Code(), TINY, 9999, CPU, tmp_path)
    torch.nn.init.zeros_(trainer.generator.layers[-1].weight)
    history = [{"step": step, "peak": 0.5 * (step == 100)} for step in range(50, 700, 50)]
    assert trainer.review(100 + train.SILENT_STEPS, history) == {"peak": 0}
    with pytest.raises(UserError, match="silent for 500 steps"):
        trainer.review(150 + train.SILENT_STEPS, history)
