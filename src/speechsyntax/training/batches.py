"""Laying out a batch of unequal lengths for a learner, with almost no work spent on padding.

Utterances are sorted by length and laid out step by step, and each drops out once it has ended.
The steps are cut into slices, with the LSTM's state carried from one to the next:

    sliced   on a CPU: as few rectangles as a little padding allows
    packed   for scoring on a GPU: no padding at all
    tiled    for training on a GPU: rectangles of a few fixed shapes, as `tiles.py` needs
    padded   for a network that is no LSTM: one rectangle for each few utterances of like length
"""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from speechsyntax.config.errors import UserError
from speechsyntax.training.device import Hardware, computing_in, tensor_cores
from speechsyntax.training.lstm import Runner, Slices, run_packed, run_sliced, running_as
from speechsyntax.training.predictive import Causal, Predictive
from speechsyntax.training.tiles import TILE_STEPS, tiles_for

# Starting a slice costs about as much as this many frames, so it may waste as many on padding.
SLICE_PADDING = 160
SLICE_FRAMES = 8192
# Values held per frame, layer and hidden unit: oneDNN keeps 18, and the heap fragments.
KEPT_PER_UNIT = 26
KEPT_PER_UNIT_ON_GPU = 10  # 7 on an H200, and room for gaps
RESERVED_BYTES = 2e9
SCORING_BYTES = 2**31
# Beyond its own frames, an utterance costs up to a tile's of padding, and its share of recordings.
TILED_EXTRA_FRAMES = 5 * TILE_STEPS
MOST_FRAMES = 2**19  # a batch of audiobooks. More would not be faster
PADDED_FRAMES = 2**14  # in one rectangle
CHECKED_FRAMES_AHEAD = 128  # a look further ahead than this goes unnoticed. It is above any n
Layout = Literal["sliced", "packed", "tiled", "padded"]


@dataclass(frozen=True)
class Group:
    """Utterances that run together: a whole batch, or as much of it as fits in memory."""

    members: np.ndarray  # their places in the batch, longest first
    lengths: np.ndarray  # their numbers of predictions, T − n
    frames: Tensor  # the utterances end to end
    sources: Tensor  # for each place in the layout, its row of `frames`
    real: Tensor  # the places that are not padding
    slices: Slices
    layout: Layout
    n: int


def frames_that_fit(model: Predictive, hardware: Hardware) -> int:
    if isinstance(model, Causal):
        return PADDED_FRAMES
    units = model.lstm.num_layers * model.lstm.hidden_size
    kept = KEPT_PER_UNIT_ON_GPU if hardware.is_gpu else KEPT_PER_UNIT
    per_frame = kept * units * hardware.dtype.itemsize + model.bytes_beside_lstm
    fitting = int(max(hardware.memory_bytes - RESERVED_BYTES, 2.5e8) * 0.8 / per_frame)
    return min(fitting, MOST_FRAMES) if hardware.is_gpu else fitting


def make_groups(
    utterances: list[np.ndarray], n: int, max_frames: int, layout: Layout, pinned: bool = False
) -> list[Group]:
    """Utterances of n frames or fewer predict nothing, and are in no group."""
    lengths = np.array([len(utterance) - n for utterance in utterances])
    order = np.argsort(-lengths, kind="stable")[: (lengths > 0).sum()]
    if not len(order):
        return []
    groups = []
    for members in np.split(order, _group_starts(lengths[order], max_frames, layout)):
        counts = lengths[members]
        slices = _slices(counts, layout)
        running = np.repeat([rows for _, rows in slices], [steps for steps, _ in slices])
        step = np.repeat(np.arange(len(running)), running)
        row = np.arange(len(step)) - np.repeat(np.cumsum(running) - running, running)
        by_row = np.pad(counts, (0, slices[0][1] - len(counts)))  # a tile may have rows to spare
        real = step < by_row[row]
        sources = np.where(real, (np.cumsum(by_row + n) - by_row - n)[row] + step, 0)
        arrays = np.concatenate([utterances[m] for m in members]), sources, np.flatnonzero(real)
        tensors = [torch.from_numpy(array) for array in arrays]
        frames, places, real_places = [t.pin_memory() if pinned else t for t in tensors]
        groups.append(Group(members, counts, frames, places, real_places, slices, layout, n))
    return groups


def _group_starts(lengths: np.ndarray, max_frames: int, layout: Layout) -> list[int]:
    """Where each group but the first begins, among lengths that descend."""
    if layout != "padded":
        ends = np.cumsum(lengths + (TILED_EXTRA_FRAMES if layout == "tiled" else 0))
        evenly = ends[-1] / np.ceil(ends[-1] / max_frames)
        return (np.flatnonzero(np.diff((ends - 0.5) // evenly)) + 1).tolist()
    starts = [0]
    for place in range(1, len(lengths)):
        if (place - starts[-1] + 1) * lengths[starts[-1]] > max_frames:
            starts.append(place)
    return starts[1:]


def _slices(lengths: np.ndarray, layout: Layout) -> Slices:
    if layout == "padded":
        return [(int(lengths[0]), len(lengths))]
    if layout == "tiled":
        return tiles_for(lengths)
    padding = {"sliced": SLICE_PADDING, "packed": 0}[layout]
    running = np.searchsorted(-lengths, -np.arange(lengths[0]))
    slices, start = [], 0
    while start < len(running):
        rows = int(running[start])
        wasted = np.cumsum(rows - running[start : start + max(1, SLICE_FRAMES // rows)])
        steps = int((wasted <= padding).sum())
        slices.append((steps, rows))
        start += steps
    return slices


def group_errors(
    model: Predictive, group: Group, dtype: torch.dtype, run: Runner | None = None
) -> Tensor:
    """The error of every real prediction, step by step."""
    device = model.device
    frames, sources, real = (
        tensor.to(device, non_blocking=True) for tensor in (group.frames, group.sources, group.real)
    )
    if group.layout == "padded":
        with computing_in(dtype, device):
            return model.errors_at(frames, sources.view(group.slices[0]), group.n)[real]
    run = run or (run_packed if group.layout == "packed" else run_sliced)
    with ExitStack() as stack:
        for lstm in (part for part in model.modules() if isinstance(part, nn.LSTM)):
            stack.enter_context(running_as(lstm, partial(_run_lstm, run, lstm, group, dtype)))
        stack.enter_context(computing_in(dtype, device))
        return model.errors_at(frames, sources, group.n)[real]


def _run_lstm(run: Runner, lstm: nn.LSTM, group: Group, dtype: torch.dtype, x: Tensor) -> Tensor:
    with computing_in(torch.float32, x.device):  # autocast would cast the weights for each slice
        return run(lstm, x.to(dtype), group.slices)


def set_gradient(
    model: Predictive, groups: list[Group], dtype: torch.dtype, run: Runner | None = None
) -> Tensor:
    """Leave the gradient of the whole batch's loss in the model, and return that loss."""
    model.train().zero_grad()
    predictions = sum(int(group.lengths.sum()) for group in groups)
    loss = torch.zeros((), device=model.device)
    for group in groups:
        share = group_errors(model, group, dtype, run).sum() / predictions
        share.backward()
        loss += share.detach()
    return loss


@torch.no_grad()
def utterance_errors(
    model: Predictive, utterances: list[np.ndarray], n: int, dtype: torch.dtype = torch.float32
) -> list[np.ndarray]:
    """`model.errors` for each utterance."""
    if not utterances:
        return []
    check_batching(model, utterances[0], n)
    with tensor_cores(dtype != torch.float32):
        return _batched_errors(model, utterances, n, dtype)


@torch.no_grad()
def check_batching(model: Predictive, like: np.ndarray, n: int) -> None:
    """Refuse a model whose errors, on frames such as `like` has, depend on the batch."""
    random = np.random.default_rng(0)
    longest = CHECKED_FRAMES_AHEAD if isinstance(model, Causal) else 6
    shapes = [(n + more, *like.shape[1:]) for more in (3, longest, 4)]
    if like.dtype.kind == "f":
        utterances = [random.standard_normal(shape, np.float32) for shape in shapes]
    else:
        utterances = [random.choice(like.ravel(), shape) for shape in shapes]
    device = model.eval().device
    with tensor_cores(False):
        alone = [model.errors(torch.tensor(x, device=device), n).cpu() for x in utterances]
        together = _batched_errors(model, utterances, n, torch.float32)
    if not np.allclose(torch.cat(alone), np.concatenate(together), 1e-4, 1e-5, equal_nan=True):
        raise UserError(
            f"{type(model).__name__} gives other errors in a batch than for one utterance. In its "
            "model.py, edit only `forward` and `frame_errors`, and let only an nn.LSTM look across "
            "frames. A `Causal` network may look at any earlier frame, but at no later one."
        )


def _batched_errors(
    model: Predictive, utterances: list[np.ndarray], n: int, dtype: torch.dtype
) -> list[np.ndarray]:
    found = [np.zeros(0, np.float32)] * len(utterances)
    layout: Layout
    if isinstance(model, Causal):
        layout, max_frames = "padded", PADDED_FRAMES
    else:
        layout = "sliced" if model.device.type == "cpu" else "packed"
        max_frames = SCORING_BYTES // model.bytes_beside_lstm
    for group in make_groups(utterances, n, max_frames, layout):
        errors = group_errors(model.eval(), group, dtype).cpu().numpy()
        in_order = errors[np.argsort(group.sources[group.real].numpy())]
        by_member = np.split(in_order, np.cumsum(group.lengths)[:-1])
        for member, of_member in zip(group.members, by_member, strict=True):
            found[member] = of_member
    return found
