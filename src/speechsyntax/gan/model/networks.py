"""The generator, and the network that serves as critic and as Q (the paper's Table 1)."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.gan.model.convolution import TAPS, Convolve

MAX_SHIFT = 2
# A number is faster on a CPU. A CUDA graph would fix a number for good, but reads a tensor anew.
Shift = int | Tensor
INPUTS = 100  # the code, then the noise
SHORTEST = 16
STRIDES = {16_384: (4, 4, 4, 4, 4), 32_768: (4, 4, 4, 4, 4, 2)}
LEAK = 0.2
SHUFFLED_LAYERS = 4


def shuffle_phase(x: Tensor, shift: Shift, out: Tensor) -> Tensor:
    """Delay by `shift` steps, and fill the gap by reflection."""
    if isinstance(shift, Tensor):
        sources = _sources(x, shift)
        torch.index_select(_in_lumps(x.contiguous()), 1, sources, out=_in_lumps(out))
        return out
    if shift >= 0:
        return torch.cat([x[:, 1 : shift + 1].flip(1), x[:, : x.shape[1] - shift]], 1, out=out)
    return torch.cat([x[:, -shift:], x[:, shift - 1 : -1].flip(1)], 1, out=out)


def unshuffle_gradient(dy: Tensor, shift: Shift, out: Tensor) -> Tensor:
    if isinstance(shift, Tensor):
        # The opposite shift is right but at the ends, which are worked out by themselves.
        shuffle_phase(dy, -shift, out)
        ends = torch.cat([dy[:, : 2 * MAX_SHIFT + 1], dy[:, -2 * MAX_SHIFT - 1 :]], 1)
        summed = torch.zeros_like(ends).index_add_(1, _sources(ends, shift), ends)
        for end in (slice(MAX_SHIFT + 1), slice(-MAX_SHIFT - 1, None)):
            out[:, end] = summed[:, end]
        return out
    lost = torch.zeros_like(dy[:, : abs(shift)])
    if shift >= 0:
        torch.cat([dy[:, shift:], lost], 1, out=out)
        out[:, 1 : shift + 1] += dy[:, :shift].flip(1)
    else:
        torch.cat([lost, dy[:, :shift]], 1, out=out)
        out[:, shift - 1 : -1] += dy[:, shift:].flip(1)
    return out


class PhaseShuffle(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, shift: Shift) -> Tensor:
        ctx.shift = shift
        return shuffle_phase(x, shift, x.new_empty(x.shape))

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor, None]:
        return unshuffle_gradient(dy, ctx.shift, dy.new_empty(dy.shape)), None


def _in_lumps(x: Tensor) -> Tensor:
    """Its channels as numbers of 16 bytes, which a GPU moves three times as fast."""
    return x if x.shape[2] * x.itemsize % 16 else x.view(torch.complex128)


def _sources(x: Tensor, shift: Tensor) -> Tensor:
    """Where each step comes from. An index of no dimensions would be read back by the host."""
    return _sources_by_shift(x.shape[1], x.device)[(shift + MAX_SHIFT)[None]][0]


@cache
def _sources_by_shift(length: int, device: torch.device) -> Tensor:
    steps = torch.arange(length) - torch.arange(-MAX_SHIFT, MAX_SHIFT + 1)[:, None]
    return (length - 1 - (length - 1 - steps.abs()).abs()).to(device)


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
