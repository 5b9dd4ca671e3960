"""APC's errors for a batch of unequal lengths, with almost no work spent on padding.

Utterances are sorted by length and laid out step by step, and each drops out once it has ended.
On a GPU that is cuDNN's packed sequence. oneDNN needs rectangles, so on a CPU the steps are run in
slices, with the LSTM's state carried from one to the next.
"""

import warnings
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from speechsyntax.models.apc.model import APC
from speechsyntax.training.device import Hardware

# Starting a slice costs about as much as this many frames, so it may waste as many on padding.
SLICE_PADDING = 160
SLICE_FRAMES = 8192
# Values held per frame, layer and hidden unit: oneDNN keeps 18, and the heap fragments.
KEPT_PER_UNIT = 26
RESERVED_BYTES = 2e9


@dataclass(frozen=True)
class Group:
    """Utterances that run together: a whole batch, or as much of it as fits in memory."""

    members: np.ndarray  # their places in the batch, longest first
    lengths: np.ndarray  # their numbers of predictions, T − n
    frames: Tensor  # the utterances end to end
    sources: Tensor  # for each place in the layout, its row of `frames`
    real: Tensor  # the places that are not padding
    slices: list[tuple[int, int]]  # steps and rows
    packed: bool
    n: int


def frames_that_fit(model: APC, hardware: Hardware) -> int:
    units = model.lstm.num_layers * model.lstm.hidden_size
    per_frame = KEPT_PER_UNIT * units * hardware.dtype.itemsize + 32 * model.lstm.input_size
    return int(max(hardware.memory_bytes - RESERVED_BYTES, 2.5e8) * 0.8 / per_frame)


def make_groups(
    utterances: list[np.ndarray], n: int, max_frames: int, packed: bool, pinned: bool = False
) -> list[Group]:
    """Utterances of n frames or fewer predict nothing, and are in no group."""
    lengths = np.array([len(utterance) - n for utterance in utterances])
    order = np.argsort(-lengths, kind="stable")[: (lengths > 0).sum()]
    if not len(order):
        return []
    ends = np.cumsum(lengths[order])
    evenly = ends[-1] / np.ceil(ends[-1] / max_frames)
    groups = []
    for members in np.split(order, np.flatnonzero(np.diff((ends - 0.5) // evenly)) + 1):
        own = lengths[members]
        slices = _slices(own, 0 if packed else SLICE_PADDING)
        running = np.repeat([rows for _, rows in slices], [steps for steps, _ in slices])
        step = np.repeat(np.arange(len(running)), running)
        row = np.arange(len(step)) - np.repeat(np.cumsum(running) - running, running)
        real = step < own[row]
        sources = np.where(real, (np.cumsum(own + n) - own - n)[row] + step, 0)
        arrays = np.concatenate([utterances[m] for m in members]), sources, np.flatnonzero(real)
        tensors = [torch.from_numpy(array) for array in arrays]
        frames, places, real_places = [t.pin_memory() if pinned else t for t in tensors]
        groups.append(Group(members, own, frames, places, real_places, slices, packed, n))
    return groups


def _slices(lengths: np.ndarray, padding: int) -> list[tuple[int, int]]:
    running = np.searchsorted(-lengths, -np.arange(lengths[0]))
    slices, start = [], 0
    while start < len(running):
        rows = int(running[start])
        wasted = np.cumsum(rows - running[start : start + max(1, SLICE_FRAMES // rows)])
        steps = int((wasted <= padding).sum())
        slices.append((steps, rows))
        start += steps
    return slices


def group_errors(model: APC, group: Group, dtype: torch.dtype) -> Tensor:
    """The error of every real prediction, step by step."""
    device = model.output.weight.device
    frames, sources, real = (
        tensor.to(device, non_blocking=True) for tensor in (group.frames, group.sources, group.real)
    )
    hidden = _run_lstm(model.lstm, frames.to(dtype)[sources], group)
    weight, bias = model.output.weight.to(dtype), model.output.bias
    predictions = functional.linear(hidden, weight).float() + bias
    return (frames[sources + group.n] - predictions).abs().mean(1)[real]


def _run_lstm(lstm: torch.nn.LSTM, inputs: Tensor, group: Group) -> Tensor:
    weights = [weight.to(inputs.dtype) for weight in lstm.parameters()]
    # Biases, layers, no dropout, whether a backward pass follows, one direction.
    options = (True, lstm.num_layers, 0.0, torch.is_grad_enabled(), False)
    state = [inputs.new_zeros(lstm.num_layers, len(group.members), lstm.hidden_size)] * 2
    if group.packed:
        steps, rows = torch.tensor(group.slices).T
        with warnings.catch_warnings():  # cuDNN copies the cast weights, which costs little
            warnings.filterwarnings("ignore", "RNN module weights")
            return torch.lstm(inputs, rows.repeat_interleave(steps), state, weights, *options)[0]
    outputs = []
    parts = inputs.split([steps * rows for steps, rows in group.slices])
    for part, shape in zip(parts, group.slices, strict=True):
        state = [kept[:, : shape[1]].contiguous() for kept in state]
        output, *state = torch.lstm(part.unflatten(0, shape), state, weights, *options, False)
        outputs.append(output.flatten(0, 1))
    return torch.cat(outputs)


def set_gradient(model: APC, groups: list[Group], dtype: torch.dtype) -> Tensor:
    """Leave the gradient of the whole batch's loss in the model, and return that loss."""
    model.zero_grad()
    predictions = sum(int(group.lengths.sum()) for group in groups)
    loss = model.output.bias.new_zeros(())
    for group in groups:
        share = group_errors(model, group, dtype).sum() / predictions
        share.backward()
        loss += share.detach()
    return loss


@torch.no_grad()
def utterance_errors(
    model: APC, utterances: list[np.ndarray], n: int, dtype: torch.dtype = torch.float32
) -> list[np.ndarray]:
    """`APC.errors` for each utterance."""
    found = [np.zeros(0, np.float32)] * len(utterances)
    for group in make_groups(utterances, n, 2**31, packed=model.output.weight.is_cuda):
        errors = group_errors(model, group, dtype).cpu().numpy()
        in_order = errors[np.argsort(group.sources[group.real].numpy())]
        for member, own in zip(
            group.members, np.split(in_order, np.cumsum(group.lengths)[:-1]), strict=True
        ):
            found[member] = own
    return found
