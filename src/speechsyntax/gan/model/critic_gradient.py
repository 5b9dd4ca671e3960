"""The WGAN-GP gradient of the critic, worked out by hand.

The loss is mean D(fake) − mean D(real) + λ mean (‖g‖ − 1)², where g = ∂D(mixed)/∂mixed.

D is piecewise linear. With v = ∂penalty/∂g held fixed, the penalty's gradient is that of ⟨g, v⟩,
and ⟨g, v⟩ is D run on v with no biases and with the slopes that `mixed` chose. Its backward
signals are those that gave g. So one more forward pass replaces autograd's double backward, and
each layer's weight gradient is one product over real, fake and v together.
"""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from speechsyntax.gan.model.convolution import channel_sums, kernel_for
from speechsyntax.gan.model.networks import (
    LEAK,
    SHUFFLED_LAYERS,
    Discriminator,
    Layer,
    shuffle_phase,
    unshuffle_gradient,
)


@torch.no_grad()
def set_critic_gradient(
    critic: Discriminator,
    real: Tensor,
    fake: Tensor,
    blend: Tensor,
    shifts: Sequence[Sequence[int]] | Tensor,
    penalty_weight: float,
    dtype: torch.dtype,
) -> Tensor:
    """Return the Wasserstein distance and the penalty. `shifts` is for real, fake and mixed."""
    batch = len(real)
    groups = [slice(start, start + batch) for start in range(0, 3 * batch, batch)]
    mixed = groups[2]
    layers = cast(list[Layer], list(critic.layers))

    x = torch.cat([real, fake, real.lerp(fake, blend[:, None])]).to(dtype)[:, :, None]
    kernels, inputs, activations = [], [], []
    for depth, layer in enumerate(layers):
        kernel = kernel_for(layer.weight, layer.stride, dtype, len(x) * x.shape[1] // layer.stride)
        kernels.append(kernel)
        inputs.append(x)
        x = functional.leaky_relu_(kernel.down(x, layer.bias), LEAK)
        activations.append(x)
        if depth < SHUFFLED_LAYERS:
            x = x.new_empty(x.shape)
            for group, shift in zip(groups, shifts, strict=True):
                shuffle_phase(activations[-1][group], shift[depth], x[group])
    last = x.flatten(1).float()
    fake_minus_real = last[groups[1]].mean(0) - last[groups[0]].mean(0)
    readout = critic.dense.weight[0]

    dx = torch.stack([-readout / batch, readout / batch, readout]).to(dtype)
    dx = dx[:, None].expand(-1, batch, -1).reshape(x.shape)
    signals: list[Tensor] = []
    for depth in reversed(range(len(layers))):
        if depth < SHUFFLED_LAYERS:
            shuffled, dx = dx, dx.new_empty(dx.shape)
            for group, shift in zip(groups, shifts, strict=True):
                unshuffle_gradient(shuffled[group], shift[depth], dx[group])
        signals.insert(0, _times_slope(dx, activations[depth]))
        dx = kernels[depth].up(signals[0] if depth else signals[0][mixed])

    g = dx.float()
    norm = g.norm(dim=1, keepdim=True)
    v = (g * (2 * penalty_weight / batch * (norm - 1) / norm.clamp_min(1e-12))).to(dtype)
    # Every slope is taken before its rows are overwritten: an unshuffled activation is an input.
    tangents = [v]
    for depth, kernel in enumerate(kernels):
        v = _times_slope(kernel.down(v), activations[depth][mixed])
        if depth < SHUFFLED_LAYERS:
            v = shuffle_phase(v, shifts[2][depth], v.new_empty(v.shape))
        tangents.append(v)
    for depth, layer in enumerate(layers):
        inputs[depth][mixed] = tangents[depth]
        layer.weight.grad = kernels[depth].gradient(inputs[depth], signals[depth])
        layer.bias.grad = channel_sums(signals[depth][: 2 * batch])
    critic.dense.weight.grad = (fake_minus_real + v.flatten(1).sum(0, dtype=torch.float32))[None]
    critic.dense.bias.grad = torch.zeros_like(critic.dense.bias)
    return torch.stack([-readout @ fake_minus_real, (norm - 1).square().mean()])


def _times_slope(x: Tensor, activation: Tensor) -> Tensor:
    return torch.ops.aten.leaky_relu_backward(x, activation, LEAK, True)
