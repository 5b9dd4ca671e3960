"""Training an LSTM on a GPU by replaying CUDA graphs.

cuDNN launches several small kernels for each time step, and the GPU finishes them faster than the
host can launch them. A CUDA graph is a recording of such launches, which is replayed as one. It
holds for one shape and for fixed addresses. So a batch is cut into tiles, which are slices of a few
shapes, and each tile is copied in and out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from speechsyntax.training.device import recording
from speechsyntax.training.lstm import Slices, run_rectangle, run_sliced

TILE_STEPS = 64
FEWEST_ROWS = 8


def tiles_for(lengths: np.ndarray) -> Slices:
    """For lengths that fall. Rows are rounded up to 8, 16, 24, 32, 48, 64, 96 and so on."""
    running = np.searchsorted(-lengths, -np.arange(0, lengths[0], TILE_STEPS)).tolist()
    units = [max(FEWEST_ROWS, 2 ** rows.bit_length() // 4) for rows in running]
    return [(TILE_STEPS, rows + -rows % unit) for rows, unit in zip(running, units, strict=True)]


class Recording:
    """Both passes over one shape of tile. A state is (2, layers, rows, hidden)."""

    def __init__(self, lstm: nn.LSTM, weights: list[Tensor], shape: tuple[int, int], pool: Any):
        zeros = weights[0].new_zeros
        self.x, self.dy = zeros(*shape, lstm.input_size), zeros(*shape, lstm.hidden_size)
        self.state = zeros(2, lstm.num_layers, shape[1], lstm.hidden_size)
        self.dfinal = torch.zeros_like(self.state)
        self.activations: list[Tensor] = []

        def forward() -> tuple[list[Tensor], list[Tensor]]:
            inputs = [t.detach().requires_grad_() for t in (self.x, *self.state, *weights)]
            return inputs, list(run_rectangle(lstm, inputs[0], inputs[1:3], inputs[3:]))

        def backward(inputs: list[Tensor], outputs: list[Tensor]) -> tuple[Tensor, ...]:
            return torch.autograd.grad(outputs, inputs, [self.dy, *self.dfinal])

        def note(saved: Tensor) -> Tensor:
            if all(saved.data_ptr() != weight.data_ptr() for weight in weights):
                self.activations.append(saved.data)
            return saved.detach()

        with torch.enable_grad():
            backward(*forward())  # cuDNN sets itself up on first use, which cannot be recorded
            noting = torch.autograd.graph.saved_tensors_hooks(note, lambda saved: saved)
            with recording(pool) as self.forward, noting:
                inputs, outputs = forward()
            with recording(pool) as self.backward:
                gradients = backward(inputs, outputs)
        self.y, *self.final = (output.detach() for output in outputs)
        self.dx, self.dstate, self.dweights = gradients[0], gradients[1:3], gradients[3:]


class Recordings:
    """One LSTM's recordings, each made when its shape first comes up.

    They share their working memory, so what one gives must be copied before the next is replayed.
    """

    def __init__(self, lstm: nn.LSTM, dtype: torch.dtype) -> None:
        self.lstm, self.weights = lstm, _end_to_end(list(lstm.parameters()), dtype)
        self.pool = torch.cuda.graph_pool_handle()
        self.by_shape: dict[tuple[int, int], Recording] = {}

    def __getitem__(self, shape: tuple[int, int]) -> Recording:
        if shape not in self.by_shape:
            self.by_shape[shape] = Recording(self.lstm, self.weights, shape, self.pool)
        return self.by_shape[shape]


class Replayer:
    """Gives what `run_sliced` gives, and keeps its recordings from one batch to the next."""

    def __init__(self) -> None:
        self.recordings: dict[nn.LSTM, Recordings] = {}

    def __call__(self, lstm: nn.LSTM, x: Tensor, tiles: Slices) -> Tensor:
        if lstm.dropout:  # restoring a tile's activations would wind its random numbers back
            return run_sliced(lstm, x, tiles)
        if lstm not in self.recordings:
            self.recordings[lstm] = Recordings(lstm, x.dtype)
        return _Replay.apply(self.recordings[lstm], tiles, x, *lstm.parameters())


class _Replay(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, recorded: Recordings, tiles: Slices, x: Tensor, *weights: Tensor) -> Any:
        _copy(recorded.weights, weights)
        y = x.new_empty(len(x), recorded.lstm.hidden_size)
        ctx.sizes, ctx.kept, ctx.x_shape = [steps * rows for steps, rows in tiles], [], x.shape
        state = list(torch.zeros_like(recorded[tiles[0]].state))
        for shape, x_cut, y_cut in zip(tiles, x.split(ctx.sizes), y.split(ctx.sizes), strict=True):
            tile = recorded[shape]
            tile.x.copy_(x_cut.unflatten(0, shape))
            _copy(tile.state.unbind(), [part[:, : shape[1]] for part in state])
            tile.forward.replay()
            y_cut.copy_(tile.y.flatten(0, 1))
            state = tile.final
            ctx.kept.append((tile, [activation.clone() for activation in tile.activations]))
        return y

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        dx, last = dy.new_empty(ctx.x_shape), ctx.kept[-1][0]
        dweights = [torch.zeros_like(part, dtype=torch.float32) for part in last.dweights]
        dstate: Sequence[Tensor] = torch.zeros_like(last.state).unbind()
        for dx_cut, dy_cut in reversed(
            [*zip(dx.split(ctx.sizes), dy.split(ctx.sizes), strict=True)]
        ):
            tile, activations = ctx.kept.pop()
            tile.dfinal.zero_()  # for the utterances that end in this tile
            _copy(tile.dfinal[:, :, : dstate[0].shape[1]].unbind(), dstate)
            tile.dy.copy_(dy_cut.reshape_as(tile.dy))
            _copy(tile.activations, activations)
            tile.backward.replay()
            dx_cut.copy_(tile.dx.flatten(0, 1))
            dstate = tile.dstate
            for total, part in zip(dweights, tile.dweights, strict=True):
                total += part
        return None, None, dx, *dweights


def _end_to_end(weights: Sequence[Tensor], dtype: torch.dtype) -> list[Tensor]:
    """Room for the weights in cuDNN's order, matrices first. Otherwise it copies them each time."""
    ordered = sorted(weights, key=lambda weight: -weight.ndim)
    sizes = [weight.numel() for weight in ordered]
    room = dict(
        zip(ordered, weights[0].new_zeros(sum(sizes), dtype=dtype).split(sizes), strict=True)
    )
    return [room[weight].view_as(weight) for weight in weights]


def _copy(targets: Sequence[Tensor], sources: Sequence[Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)
