"""Phase shuffle: shifting a signal of (batch, time, channels) by a few steps."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

MAX_SHIFT = 2
# A number is faster on a CPU. A CUDA graph would fix a number for good, but reads a tensor anew.
Shift = int | Tensor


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
