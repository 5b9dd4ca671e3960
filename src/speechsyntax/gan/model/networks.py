"""The generator, and the network that serves as critic and as Q (the paper's Table 1)."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.gan.model.convolution import TAPS, Convolve
from speechsyntax.gan.model.phase_shuffle import PhaseShuffle

INPUTS = 100  # the code, then the noise
SHORTEST = 16
STRIDES = {16_384: (4, 4, 4, 4, 4), 32_768: (4, 4, 4, 4, 4, 2)}
LEAK = 0.2
SHUFFLED_LAYERS = 4


class Layer(nn.Module):
    """A convolution of 25 taps that changes the length by exactly its stride."""

    def __init__(self, inputs: int, outputs: int, stride: int, up: bool) -> None:
        super().__init__()
        self.stride, self.up = stride, up
        shape = (inputs, TAPS, outputs) if up else (outputs, TAPS, inputs)
        glorot = (6 / (TAPS * (inputs + outputs))) ** 0.5
        self.weight = nn.Parameter(torch.empty(shape).uniform_(-glorot, glorot))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        return Convolve.apply(x, self.weight, self.bias, self.stride, self.up)


class Generator(nn.Module):
    def __init__(self, samples: int, width: int) -> None:
        super().__init__()
        channels = _channels(samples, width)[::-1]
        self.dense = _dense(INPUTS, SHORTEST * channels[0])
        self.layers = _layers(channels, STRIDES[samples], up=True)

    def forward(self, inputs: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        """(batch, 100) → (batch, samples)"""
        x = self.dense(inputs).unflatten(1, (SHORTEST, -1)).to(dtype)
        for layer in self.layers:
            x = layer(x.relu_())
        return x[:, :, 0].float().tanh()


class Discriminator(nn.Module):
    """The critic when it has one output, and Q when it has one for each entry of the code."""

    def __init__(self, samples: int, width: int, outputs: int) -> None:
        super().__init__()
        channels = _channels(samples, width)
        self.layers = _layers(channels, STRIDES[samples], up=False)
        self.dense = _dense(SHORTEST * channels[-1], outputs)

    def forward(
        self, audio: Tensor, shifts: Sequence[int] | Tensor, dtype: torch.dtype = torch.float32
    ) -> Tensor:
        """(batch, samples) → (batch, outputs), with a phase shift after the first layers."""
        x = audio[:, :, None].to(dtype)
        for depth, layer in enumerate(self.layers):
            x = functional.leaky_relu_(layer(x), LEAK)
            if depth < SHUFFLED_LAYERS:
                x = PhaseShuffle.apply(x, shifts[depth])
        return self.dense(x.flatten(1).float())


def _channels(samples: int, width: int) -> list[int]:
    return [1] + [width * 2**depth for depth in range(len(STRIDES[samples]))]


def _layers(channels: list[int], strides: Sequence[int], up: bool) -> nn.ModuleList:
    joins = zip(pairwise(channels), strides, strict=True)
    return nn.ModuleList(Layer(inputs, outputs, stride, up) for (inputs, outputs), stride in joins)


def _dense(inputs: int, outputs: int) -> nn.Linear:
    dense = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(dense.weight)
    nn.init.zeros_(dense.bias)
    return dense
