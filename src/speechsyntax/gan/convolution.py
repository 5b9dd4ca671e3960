"""WaveGAN's strided convolution and its transpose, arranged for speed.

Signals are (batch, time, channels). A kernel is (short, 25, long): it joins the channels of the
shorter signal to those of the longer one, whichever way the layer runs.

Folding `stride` neighbouring samples into the channels turns the convolution into one of stride 1,
which oneDNN and cuDNN run much faster, above all backwards. Layers with many channels are short,
and run faster still as one matrix product.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.grad import conv2d_weight

TAPS = 25
HALF = TAPS // 2
MATRIX_PRODUCT_CHANNELS = 512


class Kernel:
    """A layer's weights in the working precision, with the three products that training needs."""

    def __init__(self, weight: Tensor, stride: int, dtype: torch.dtype) -> None:
        self.stride = stride
        self.short, _, self.long = weight.shape
        self.reach = HALF // stride
        self.as_matrix = self.short >= MATRIX_PRODUCT_CHANNELS
        weight = weight.detach().to(dtype)
        if self.as_matrix:
            self.weight = weight.flatten(1)
        else:
            self.weight = _image(self._folded(functional.pad(weight, (0, 0, 0, stride - 1))))

    def down(self, long: Tensor, bias: Tensor | None = None) -> Tensor:
        bias = None if bias is None else bias.to(long.dtype)
        if self.as_matrix:
            return functional.linear(self._windows(long), self.weight, bias)
        image = _image(self._folded(long))
        return _signal(functional.conv2d(image, self.weight, bias, padding=(0, self.reach)))

    def up(self, short: Tensor, bias: Tensor | None = None) -> Tensor:
        batch, length, _ = short.shape
        bias = None if bias is None else bias.to(short.dtype).repeat(self.stride)
        if self.as_matrix:
            width = self.stride * self.long
            summed = short.new_zeros(batch, length + 2 * self.reach, width, dtype=torch.float32)
            for offset, part in enumerate((short @ self.weight).split(width, dim=2)):
                summed[:, offset : offset + length, : part.shape[2]] += part
            folded = summed[:, self.reach : -self.reach].to(short.dtype)
            folded = folded if bias is None else folded + bias
        else:
            padding = (0, self.reach)
            folded = _signal(
                functional.conv_transpose2d(_image(short), self.weight, bias, 1, padding)
            )
        return folded.reshape(batch, length * self.stride, self.long)

    def gradient(self, long: Tensor, short: Tensor) -> Tensor:
        """The gradient of sum(short * down(long)) with respect to the weights."""
        if self.as_matrix:
            found = short.flatten(0, 1).T @ self._windows(long).flatten(0, 1)
        else:
            found = _signal(
                conv2d_weight(
                    _image(self._folded(long)), self.weight.shape, _image(short), 1, (0, self.reach)
                )
            )
        return found.reshape(self.short, -1, self.long)[:, :TAPS].float().contiguous()

    def _folded(self, signal: Tensor) -> Tensor:
        return signal.reshape(len(signal), -1, self.stride * self.long)

    def _windows(self, long: Tensor) -> Tensor:
        padded = functional.pad(long, (0, 0, HALF, HALF)).flatten(1)
        return padded.unfold(1, TAPS * self.long, self.stride * self.long).contiguous()


def _image(signal: Tensor) -> Tensor:
    return signal.contiguous()[:, None].permute(0, 3, 1, 2)


def _signal(image: Tensor) -> Tensor:
    return image[:, :, 0].transpose(1, 2)


class Convolve(torch.autograd.Function):
    """`Kernel.up` or `Kernel.down` under autograd."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, stride: int, up: bool) -> Tensor:
        ctx.kernel, ctx.up = Kernel(weight, stride, x.dtype), up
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
