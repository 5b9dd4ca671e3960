"""Each layer's state, averaged over a clip."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Scoring
from speechsyntax.models.learned import Learned
from speechsyntax.stimuli.stored import Stimuli

PADDED_FRAMES = 20_000


def of_stimuli(stimuli: Stimuli, scoring: Scoring, learned: Learned | None) -> list[np.ndarray]:
    """(layers, features) for each of its rows: of a network or, without one, of the log-mels."""
    means: dict[int, np.ndarray] = {}
    for rows, chunk in stimuli.in_chunks(scoring):
        together = max(1, PADDED_FRAMES // max(map(len, chunk)))
        for start in range(0, len(chunk), together):
            clips, clip_rows = chunk[start : start + together], rows[start : start + together]
            states = learned.states(clips) if learned else [frames[None] for frames in clips]
            means.update(zip(clip_rows.tolist(), (x.mean(1) for x in states), strict=True))
    return [means[row] for row in range(len(means))]


def save_states(
    by_row: Iterable[Sequence[np.ndarray] | np.ndarray], first_layer: int, folder: Path
) -> None:
    layers = {
        str(n): np.stack(states) for n, states in enumerate(zip(*by_row, strict=True), first_layer)
    }
    if not all(np.isfinite(states).all() for states in layers.values()):
        raise UserError("A layer's state is NaN or infinite, so it cannot be probed.")
    np.savez(folder / "states.npz", allow_pickle=False, **layers)
