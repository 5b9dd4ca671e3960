"""WaveGAN's strided convolution and its transpose, arranged for speed.

Signals are (batch, time, channels). A kernel is (short, 25, long): it joins the channels of the
shorter signal to those of the longer one, whichever way the layer runs.

Folding `stride` neighbouring samples into the channels turns the convolution into one of stride 1,
which oneDNN and cuDNN run much faster, above all backwards. Layers with many channels are short,
and on a CPU run faster still as one matrix product. A GPU is slow with very few channels, so there
the layer next to the waveform folds several steps of the shorter signal together as well.
Large layers in float32 on a CPU go through `fourier.py`.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.grad import conv2d_weight

from speechsyntax.gan.model.fourier import FourierKernel

TAPS = 25
HALF = TAPS // 2
MATRIX_PRODUCT_CHANNELS = 512
FOLDED_WAVEFORM_SAMPLES = 16
# With less of either, the transforms cost more than they save. With more pairs of channels, the
# weights' spectra would take gigabytes.
FOURIER_CHANNEL_PAIRS = range(2**15, 2**21 + 1)
FOURIER_STEPS = 512


class Kernel:
    """A layer's weights in the working precision, with the three products that training needs."""

    def __init__(self, weight: Tensor, stride: int, dtype: torch.dtype) -> None:
        self.stride = stride
        self.short, _, self.long = weight.shape
        is_thin = self.long == 1 and _on_gpu(weight)
        self.steps = FOLDED_WAVEFORM_SAMPLES // stride if is_thin else 1
        self.samples = self.steps * stride  # folded together: of the longer signal
        self.reach = -(-HALF // self.samples)
        self.as_matrix = not _on_gpu(weight) and self.short >= MATRIX_PRODUCT_CHANNELS
        # Each folded step has the same taps, a stride further on.
        self.starts = [self.reach * self.samples - HALF + stride * k for k in range(self.steps)]
        weight = weight.detach().to(dtype)
        if self.as_matrix:
            self.weight = weight.flatten(1)
        else:
            spare = (2 * self.reach + 1) * self.samples - TAPS
            placed = [functional.pad(weight, (0, 0, at, spare - at)) for at in self.starts]
            self.weight = _fold(torch.cat(placed) if self.steps > 1 else placed[0], self.samples)

    def down(self, long: Tensor, bias: Tensor | None = None) -> Tensor:
        bias = None if bias is None else bias.to(long.dtype)
        if self.as_matrix:
            return functional.linear(self._windows(long), self.weight, bias)
        bias = None if bias is None else bias.repeat(self.steps)
        folded = functional.conv2d(_fold(long, self.samples), self.weight, bias, 1, (0, self.reach))
        return _unfold(folded, self.short)

    def up(self, short: Tensor, bias: Tensor | None = None) -> Tensor:
        batch, length, _ = short.shape
        bias = None if bias is None else bias.to(short.dtype).repeat(self.samples)
        if self.as_matrix:
            width = self.stride * self.long
            summed = short.new_zeros(batch, length + 2 * self.reach, width, dtype=torch.float32)
            for offset, part in enumerate((short @ self.weight).split(width, dim=2)):
                summed[:, offset : offset + length, : part.shape[2]] += part
            folded = summed[:, self.reach : -self.reach].to(short.dtype)
            return (folded if bias is None else folded + bias).reshape(batch, -1, self.long)
        image, padding = _fold(short, self.steps), (0, self.reach)
        return _unfold(functional.conv_transpose2d(image, self.weight, bias, 1, padding), self.long)

    def gradient(self, long: Tensor, short: Tensor) -> Tensor:
        """The gradient of sum(short * down(long)) with respect to the weights."""
        if self.as_matrix:
            found = short.flatten(0, 1).T @ self._windows(long).flatten(0, 1)
            return found.view(self.short, TAPS, self.long).float()
        long, short = _fold(long, self.samples), _fold(short, self.steps)
        found = _unfold(
            conv2d_weight(long, self.weight.shape, short, 1, (0, self.reach)), self.long
        )
        placed = zip(found.split(self.short), self.starts, strict=True)
        parts = [part[:, at : at + TAPS] for part, at in placed]
        return sum(parts[1:], parts[0].float()).contiguous()

    def _windows(self, long: Tensor) -> Tensor:
        padded = functional.pad(long, (0, 0, HALF, HALF)).flatten(1)
        return padded.unfold(1, TAPS * self.long, self.stride * self.long).contiguous()


def kernel_for(
    weight: Tensor, stride: int, dtype: torch.dtype, steps: int
) -> Kernel | FourierKernel:
    """`steps` is the length of the shorter signals of a batch, end to end."""
    short, _, long = weight.shape
    pays = short * long * stride in FOURIER_CHANNEL_PAIRS and steps >= FOURIER_STEPS
    if pays and dtype == torch.float32 and not _on_gpu(weight):
        return FourierKernel(weight, stride)
    return Kernel(weight, stride, dtype)


def _on_gpu(weight: Tensor) -> bool:
    return not weight.is_cpu


def _fold(signal: Tensor, steps: int) -> Tensor:
    """So many steps go into the channels of an image of height 1."""
    folded = signal.contiguous().view(len(signal), -1, steps * signal.shape[2])
    return folded[:, None].permute(0, 3, 1, 2)


def _unfold(image: Tensor, channels: int) -> Tensor:
    return image[:, :, 0].transpose(1, 2).reshape(len(image), -1, channels)


class Convolve(torch.autograd.Function):
    """`Kernel.up` or `Kernel.down` under autograd."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, stride: int, up: bool) -> Tensor:
        steps = len(x) * x.shape[1] // (1 if up else stride)
        ctx.kernel, ctx.up = kernel_for(weight, stride, x.dtype, steps), up
        ctx.save_for_backward(x)
        return (ctx.kernel.up(x, bias) if up else ctx.kernel.down(x, bias)).detach()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        (x,), kernel = ctx.saved_tensors, ctx.kernel
        dx = dweight = dbias = None
        if ctx.needs_input_grad[0]:
            dx = kernel.down(dy) if ctx.up else kernel.up(dy)
        if ctx.needs_input_grad[1]:
            dweight = kernel.gradient(dy, x) if ctx.up else kernel.gradient(x, dy)
            dbias = channel_sums(dy)
        return dx, dweight, dbias, None, None


def channel_sums(signal: Tensor) -> Tensor:
    # Over the batch first: long rows are summed far faster than a few channels.
    return signal.sum(0, dtype=torch.float32).sum(0)
