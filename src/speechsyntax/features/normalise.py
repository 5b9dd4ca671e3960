"""Scaling each mel band to mean 0 and variance 1."""

import numpy as np

from speechsyntax.settings.schema import Normalisation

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
