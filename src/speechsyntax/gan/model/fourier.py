"""WaveGAN's convolution by way of the Fourier transform, in a third of the multiplications.

The signal is folded as in `convolution.py`, and cut into tiles of 16 steps. In a tile's spectrum,
convolving is multiplying. So for three fixed real matrices,

    a tile's output = back · ((of_signal · the tile and its margins) × (of_taps · the taps))

where × is one matrix product over the channels for each row. At stride 4 there are 32 rows, where
the plain way has 16 × 25 / 4. The other two products that training needs are transposes of this.
It is exact but for rounding, which in bfloat16 would be too coarse.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

TILE = 16  # every layer's length is a multiple of it
TILES_AT_ONCE = 256  # so that their spectra stay in the processor's cache


class Transforms(NamedTuple):
    of_signal: Tensor  # (rows, a tile and its margins)
    of_taps: Tensor  # (rows, folded taps)
    back: Tensor  # (a tile, rows)


@cache
def transforms(reach: int) -> Transforms:
    """Three real products stand for a complex one, as Gauss showed: they are the rows."""
    size = TILE + 2 * reach
    steps, rows = torch.arange(size, dtype=torch.float64), []
    for frequency in range(size // 2 + 1):
        angles = 2 * torch.pi * frequency * steps / size
        cos, sin = angles.cos(), angles.sin()
        if frequency in (0, size // 2):  # these two are real
            rows.append((cos, cos, cos))
        else:
            rows.append((cos - sin, cos, 2 * (cos - sin)))
            rows.append((cos, sin - cos, -2 * sin))
            rows.append((-sin, cos + sin, -2 * cos))
    of_signal, of_taps, back = (torch.stack(part).float() for part in zip(*rows, strict=True))
    return Transforms(of_signal, of_taps[:, : 2 * reach + 1], back[:, :TILE].T / size)


class FourierKernel:
    """The same three products as `Kernel`."""

    def __init__(self, weight: Tensor, stride: int) -> None:
        self.short, self.taps, self.long = weight.shape
        self.folded = stride * self.long
        self.reach = -(-(self.taps // 2) // stride)
        self.transforms = transforms(self.reach)
        self.start = self.reach * stride - self.taps // 2
        after = (2 * self.reach + 1) * stride - self.start - self.taps
        placed = functional.pad(weight.detach(), (0, 0, self.start, after))
        self.spectra = _to_spectra(
            self.transforms.of_taps, placed.view(self.short, -1, self.folded)
        )

    def down(self, long: Tensor, bias: Tensor | None = None) -> Tensor:
        long = long.reshape(len(long), -1, self.folded)
        short = long.new_empty(*long.shape[:2], self.short)
        for long_part, short_part in _in_parts(long, short):
            products = self._long_spectra(long_part) @ self.spectra.mT
            tiles = _from_spectra(self.transforms.back, products)
            short_part.copy_(tiles.view_as(short_part))
        return short if bias is None else short.add_(bias)

    def up(self, short: Tensor, bias: Tensor | None = None) -> Tensor:
        long, reach = short.new_empty(*short.shape[:2], self.folded), self.reach
        for long_part, short_part in _in_parts(long, short):
            products = self._short_spectra(short_part) @ self.spectra
            wide = _from_spectra(self.transforms.of_signal.T, products)
            wide = wide.unflatten(0, (len(long_part), -1))
            # A tile's margins belong to its neighbours.
            tiles = long_part.unflatten(1, (-1, TILE)).copy_(wide[:, :, reach:-reach])
            tiles[:, :-1, -reach:] += wide[:, 1:, :reach]
            tiles[:, 1:, :reach] += wide[:, :-1, -reach:]
        long = long.view(len(long), -1, self.long)
        return long if bias is None else long.add_(bias)

    def gradient(self, long: Tensor, short: Tensor) -> Tensor:
        summed = long.new_zeros(self.spectra.shape)
        for long_part, short_part in _in_parts(long.reshape(len(long), -1, self.folded), short):
            summed.baddbmm_(self._short_spectra(short_part).mT, self._long_spectra(long_part))
        placed = _from_spectra(self.transforms.of_taps.T, summed)
        placed = placed.reshape(self.short, -1, self.long)
        return placed[:, self.start : self.start + self.taps].contiguous()

    def _long_spectra(self, folded: Tensor) -> Tensor:
        padded = functional.pad(folded, (0, 0, self.reach, self.reach))
        wide = padded.unfold(1, TILE + 2 * self.reach, TILE).mT
        return _to_spectra(self.transforms.of_signal, wide.flatten(0, 1))

    def _short_spectra(self, short: Tensor) -> Tensor:
        return _to_spectra(self.transforms.back.T, short.reshape(-1, TILE, self.short))


def _to_spectra(matrix: Tensor, tiles: Tensor) -> Tensor:
    """(tiles, steps, channels) → (rows, tiles, channels)"""
    return torch.bmm(matrix.expand(len(tiles), -1, -1), tiles).transpose(0, 1)


def _from_spectra(matrix: Tensor, spectra: Tensor) -> Tensor:
    """(rows, tiles, channels) → (tiles, steps, channels)"""
    return torch.bmm(matrix.expand(spectra.shape[1], -1, -1), spectra.transpose(0, 1))


def _in_parts(long: Tensor, short: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    items = max(1, TILES_AT_ONCE * TILE // short.shape[1])
    return zip(long.split(items), short.split(items), strict=True)
