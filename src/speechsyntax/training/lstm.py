"""Other ways to run an nn.LSTM: over many utterances at once, and layer by layer."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import torch
from torch import Tensor, nn

# The next `steps` time steps of the `rows` longest utterances, for each stretch of a batch.
Slices = list[tuple[int, int]]
Runner = Callable[[nn.LSTM, Tensor, Slices], Tensor]


@contextmanager
def running_as(lstm: nn.LSTM, run: Callable[[Tensor], Tensor]) -> Iterator[None]:
    """Have `lstm(x)` give `run(x)` as its output, and no final state."""
    vars(lstm)["forward"] = lambda x: (run(x), None)
    try:
        yield
    finally:
        del vars(lstm)["forward"]


def run_sliced(lstm: nn.LSTM, x: Tensor, slices: Slices) -> Tensor:
    """Run each slice from the state that the one before left, since oneDNN needs rectangles."""
    weights = [weight.to(x.dtype) for weight in lstm.parameters()]
    state = [x.new_zeros(lstm.num_layers, slices[0][1], lstm.hidden_size)] * 2
    outputs = []
    for part, shape in zip(x.split([steps * rows for steps, rows in slices]), slices, strict=True):
        state = [kept[:, : shape[1]].contiguous() for kept in state]
        output, *state = run_rectangle(lstm, part.unflatten(0, shape), state, weights)
        outputs.append(output.flatten(0, 1))
    return torch.cat(outputs)


def run_packed(lstm: nn.LSTM, x: Tensor, slices: Slices) -> Tensor:
    """Run all slices in one call, since cuDNN takes the number of rows at each step."""
    weights = [weight.to(x.dtype) for weight in lstm.parameters()]
    state = [x.new_zeros(lstm.num_layers, slices[0][1], lstm.hidden_size)] * 2
    steps, rows = torch.tensor(slices).T
    with _copying_weights():
        return torch.lstm(x, rows.repeat_interleave(steps), state, weights, *_options(lstm))[0]


def run_by_layer(lstm: nn.LSTM, x: Tensor) -> list[Tensor]:
    """(steps, rows, inputs) → each layer's output, of which nn.LSTM gives only the last."""
    state = [x.new_zeros(1, x.shape[1], lstm.hidden_size)] * 2
    outputs = [x]
    for weights in cast(list[list[Tensor]], lstm.all_weights):
        outputs.append(run_rectangle(lstm, outputs[-1], state, weights)[0])
    return outputs[1:]


def run_rectangle(
    lstm: nn.LSTM, x: Tensor, state: Sequence[Tensor], weights: Sequence[Tensor]
) -> tuple[Tensor, Tensor, Tensor]:
    """(steps, rows, inputs) → the output and the final state, for as many layers as `state` has."""
    bias, _, dropout, training, both_ways = _options(lstm)
    options = bias, len(state[0]), dropout, training, both_ways
    with _copying_weights():
        return torch.lstm(x, [*state], [*weights], *options, False)


def cudnn_takes(dtype: torch.dtype, device: torch.device) -> bool:
    """Try an LSTM. Builds before cuDNN 9.13 silently run one in bfloat16 step by step."""
    lstm = nn.LSTM(8, 8, device="meta")
    weights = [torch.zeros_like(w, dtype=dtype, device=device) for w in lstm.parameters()]
    x = weights[0].new_zeros(1, 1, 8)
    with torch.enable_grad():
        y = run_rectangle(lstm, x.clone().requires_grad_(), [x, x], weights)[0]
    return "Rnn" in type(y.grad_fn).__name__


def _options(lstm: nn.LSTM) -> tuple[bool, int, float, bool, bool]:
    """Biases, layers, dropout, whether a backward pass follows, and one direction."""
    dropout = lstm.dropout if lstm.training else 0.0
    return lstm.bias, lstm.num_layers, dropout, torch.is_grad_enabled(), False


@contextmanager
def _copying_weights() -> Iterator[None]:
    with warnings.catch_warnings():  # cuDNN copies the cast weights together, which costs little
        warnings.filterwarnings("ignore", "RNN module weights")
        yield
