"""Scaling each mel band to mean 0 and variance 1."""

import numpy as np

from speechsyntax.config.schema import Normalisation
from speechsyntax.features.shards import Utterances

SMALLEST_STD = 0.01  # a band can be constant, such as above 4 kHz in telephone speech


def normalised(
    frames: np.ndarray, kind: Normalisation, mean: np.ndarray, std: np.ndarray
) -> np.ndarray:
    frames = frames.astype(np.float32)
    if kind == "utterance":
        mean, std = frames.mean(0), np.maximum(frames.std(0), SMALLEST_STD)
    frames -= mean
    frames /= std
    return frames


def moments(utterances: Utterances) -> tuple[np.ndarray, np.ndarray]:
    """Each band's mean and deviation."""
    count, sums, squares = 0, np.zeros(1), np.zeros(1)
    in_disk_order = np.lexsort((utterances.index["offset"], utterances.index["shard"]))
    for chunk in utterances.in_chunks(in_disk_order, 50_000):
        frames = np.concatenate(chunk, dtype=np.float64)
        count, sums = count + len(frames), sums + frames.sum(0)
        squares = squares + np.einsum("tm,tm->m", frames, frames)
    variance = squares / count - (sums / count) ** 2
    return sums / count, np.sqrt(np.maximum(variance, SMALLEST_STD**2))
