"""Training ciwGAN and fiwGAN. A step is one update of the generator."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Code, GanTraining
from speechsyntax.gan.listening.transcripts import SILENT_PEAK
from speechsyntax.gan.model.codes import code_draws, training_codes
from speechsyntax.gan.model.critic_gradient import set_critic_gradient
from speechsyntax.gan.model.networks import (
    INPUTS,
    MAX_SHIFT,
    SHUFFLED_LAYERS,
    Discriminator,
    Generator,
)
from speechsyntax.io.wav import write_wav
from speechsyntax.training import loop
from speechsyntax.training.checkpoints import load_checkpoint
from speechsyntax.training.device import Hardware
from speechsyntax.training.replayed_step import ReplayedStep

DECAY = 0.9
EPSILON = 1e-10  # under the square root
SILENT_STEPS = 500
SAVED_SAMPLES = 20


class RmsProp(torch.optim.Optimizer):
    """The mean square starts at one. From PyTorch's zero, early steps are far too long."""

    def __init__(self, weights: Iterable[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})
        for weight in self.param_groups[0]["params"]:
            self.state[weight]["mean_square"] = torch.ones_like(weight)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            mean_square = self.state[weight]["mean_square"]
            mean_square.mul_(DECAY).addcmul_(weight.grad, weight.grad, value=1 - DECAY)
            weight.addcdiv_(weight.grad, (mean_square + EPSILON).sqrt_(), value=-group["lr"])


class GanTrainer:
    loss_names: tuple[str, ...] = ("wasserstein", "penalty", "q_loss")

    def __init__(
        self,
        items: np.ndarray,
        code: Code,
        settings: GanTraining,
        steps: int,
        hardware: Hardware,
        folder: Path,
    ) -> None:
        self.code, self.settings, self.steps = code, settings, steps
        self.hardware, self.folder = hardware, folder
        self.review_every = min(50, steps)
        self.items = torch.tensor(items, device=hardware.device)
        self.codes, self.draws = training_codes(code), code_draws(code)
        torch.backends.cudnn.benchmark = True  # the shapes never change, so the search pays

        samples, device = items.shape[1], hardware.device
        self.generator = untrained_generator(samples, settings.width, settings.seed).to(device)
        self.critic = Discriminator(samples, settings.width, 1).to(device)
        self.q = Discriminator(samples, settings.width, code.code_size).to(device)
        rate = settings.learning_rate
        self.generator_adam, self.critic_adam = (
            torch.optim.Adam(network.parameters(), rate, (0.5, 0.9), fused=True)
            for network in (self.generator, self.critic)
        )
        self.q_weights = [*self.q.parameters(), *self.generator.parameters()]
        self.q_rmsprop = RmsProp(self.q_weights, rate)
        self.replayed = ReplayedStep(self.learn, (self.generator_adam, self.critic_adam))

    def parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        names = ("generator", "critic", "q", "generator_adam", "critic_adam", "q_rmsprop")
        return {name: getattr(self, name) for name in names}

    def draw(self, done: int) -> tuple[Tensor, Tensor, Tensor, list[list[list[int]]]]:
        """Inputs and phase shifts for every update of a step; items and blends for the critic's."""
        updates, batch = self.settings.critic_updates, self.settings.batch_size
        send = self.hardware.send
        random = np.random.default_rng([self.settings.seed, done])
        inputs = random.uniform(-1, 1, (updates + 1, batch, INPUTS)).astype(np.float32)
        inputs[:, :, : self.code.code_size] = random.choice(self.draws, (updates + 1, batch))
        reals = self.items[send(random.integers(len(self.items), size=(updates, batch)))]
        blends = send(random.random((updates, batch), np.float32))
        shifts = random.integers(-MAX_SHIFT, MAX_SHIFT + 1, (updates + 1, 3, SHUFFLED_LAYERS))
        if self.settings.shared_shifts:  # the critic's expected gradient is the same, but steadier
            shifts[:updates, 1] = shifts[:updates, 0]
        return send(inputs), reals, blends, shifts.tolist()

    def step(self, done: int) -> Tensor:
        latent, reals, blends, shifts = self.draw(done)
        if not self.hardware.is_gpu:
            return self.learn(latent, reals, blends, shifts)
        learn = self.replayed if self.hardware.is_cuda else self.learn
        return learn(latent, reals, blends, self.hardware.send(np.array(shifts)))

    def learn(self, latent: Tensor, reals: Tensor, blends: Tensor, shifts: Any) -> Tensor:
        settings, dtype, batch = self.settings, self.hardware.dtype, self.settings.batch_size
        *critic_shifts, generator_shifts = shifts
        with torch.no_grad():  # the generator stands still while the critic learns
            fakes = self.generator(latent[:-1].flatten(0, 1), dtype).split(batch)
        for real, fake, blend, shift in zip(reals, fakes, blends, critic_shifts, strict=True):
            critic_losses = set_critic_gradient(
                self.critic, real, fake, blend, shift, settings.penalty_weight, dtype
            )
            self.critic_adam.step()

        q_loss, adversarial, informative = self.generator_gradients(latent[-1], generator_shifts)
        _update(self.generator_adam, adversarial)
        _update(self.q_rmsprop, informative)
        return torch.cat([critic_losses, q_loss[None]])

    def generator_gradients(
        self, latent: Tensor, shifts: list[list[int]] | Tensor
    ) -> tuple[Tensor, tuple[Tensor, ...], tuple[Tensor, ...]]:
        """Q's loss, the generator's gradient from the critic, and Q's and its own from Q."""
        dtype = self.hardware.dtype
        fake = self.generator(latent, dtype)
        self.critic.requires_grad_(False)
        generator_loss = -self.critic(fake, shifts[0], dtype).mean()
        self.critic.requires_grad_(True)
        guess, code = self.q(fake, shifts[1], dtype), latent[:, : self.code.code_size]
        if self.code.code == "binary":
            q_loss = functional.binary_cross_entropy_with_logits(guess, code)
        else:
            q_loss = functional.cross_entropy(guess, code)
        weights = list(self.generator.parameters())
        adversarial = torch.autograd.grad(generator_loss, weights, retain_graph=True)
        return q_loss.detach(), adversarial, torch.autograd.grad(q_loss, self.q_weights)

    @torch.no_grad()
    def review(self, done: int, history: loop.History) -> dict[str, float]:
        """Listen to each training code with fixed noise."""
        inputs = np.random.default_rng(0).uniform(-1, 1, (len(self.codes), INPUTS))
        inputs[:, : self.code.code_size] = self.codes
        audio = self.generator(self.hardware.send(inputs.astype(np.float32))).cpu().numpy()
        reviews_per_sample = max(1, self.steps // self.review_every // SAVED_SAMPLES)
        if (len(history) + 1) % reviews_per_sample == 0 or done == self.steps:
            write_wav(self.folder / "samples" / f"step{done:06d}.wav", audio.ravel())
        peak = float(np.abs(audio).max())
        peaks = [row["peak"] for row in history if row["step"] >= done - SILENT_STEPS]
        if done > SILENT_STEPS and max(peak, *peaks) < SILENT_PEAK:
            raise UserError(
                f"The generator has been silent for {SILENT_STEPS} steps, up to step {done}. "
                "Listen to the training items, and try another gan.learning_rate."
            )
        return {"peak": peak}

    def model(self) -> dict[str, Any]:
        shape = {"samples": self.items.shape[1], "width": self.settings.width}
        weights = {"generator": self.generator.state_dict(), "q": self.q.state_dict()}
        return {**shape, "seed": self.settings.seed, "code": asdict(self.code), **weights}


def untrained_generator(samples: int, width: int, seed: int) -> Generator:
    torch.manual_seed(seed)
    return Generator(samples, width)


def load_generators(path: Path) -> tuple[Generator, Generator, Code]:
    """The trained generator, the same one before training, and their code."""
    stored = load_checkpoint(path)
    trained, untrained = (
        untrained_generator(stored["samples"], stored["width"], stored["seed"]) for _ in range(2)
    )
    trained.load_state_dict(stored["generator"])
    return trained, untrained, Code(**stored["code"])


def _update(optimiser: torch.optim.Optimizer, gradients: tuple[Tensor, ...]) -> None:
    for weight, gradient in zip(optimiser.param_groups[0]["params"], gradients, strict=True):
        weight.grad = gradient.contiguous()
    optimiser.step()
