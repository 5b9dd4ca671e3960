"""A trained APC that takes sound, for use outside the pipeline."""

import os
from pathlib import Path

import numpy as np
import torch

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE, Features
from speechsyntax.features.logmel import LogMel
from speechsyntax.features.normalise import normalised
from speechsyntax.io.audio import read_audio, resample
from speechsyntax.models.apc.model import load_model

Audio = np.ndarray | str | os.PathLike[str]
MAX_SECONDS = 3600


class TrainedApc:
    """Its methods take an audio file, or one channel of samples from −1 to 1 at `sample_rate`."""

    def __init__(self, checkpoint: Path, features: Features) -> None:
        self.network, stored = load_model(checkpoint)
        self.network.eval()
        self.n: int = stored["n"]
        self.features, self._log_mel = features, LogMel(features)
        self._scale = stored["normalisation"], stored["mean"].numpy(), stored["std"].numpy()

    def score(self, audio: Audio, sample_rate: int = SAMPLE_RATE) -> float:
        """Minus the mean error, as in the paper: higher is likelier."""
        return -float(self.errors(audio, sample_rate).mean(dtype=np.float64))

    @torch.no_grad()
    def errors(self, audio: Audio, sample_rate: int = SAMPLE_RATE) -> np.ndarray:
        """(frames − n,): entry i is the error in predicting frame i + n."""
        return self.network.errors(self._frames(audio, sample_rate), self.n).numpy()

    @torch.no_grad()
    def states(self, audio: Audio, sample_rate: int = SAMPLE_RATE) -> np.ndarray:
        """(layers, frames, hidden units): each layer's output at each frame."""
        return self.network.layer_states(self._frames(audio, sample_rate)).numpy()

    def _frames(self, audio: Audio, sample_rate: int) -> torch.Tensor:
        if isinstance(audio, str | os.PathLike):
            name, samples = str(audio), read_audio(Path(audio), MAX_SECONDS)
        else:
            name, samples = "The audio", _at_our_rate(np.asarray(audio), sample_rate)
        frames = self._log_mel(samples)
        if len(frames) <= self.n:
            raise UserError(f"{name} has no more than n = {self.n} frames. Give a longer clip.")
        return torch.from_numpy(normalised(frames, *self._scale))


def _at_our_rate(samples: np.ndarray, rate: int) -> np.ndarray:
    if samples.ndim != 1:
        raise UserError(f"The audio has the shape {samples.shape}. Give one channel, or its file.")
    # Twice full scale allows for a resampler's overshoot, and still catches 16-bit values.
    if samples.dtype.kind != "f" or not (np.abs(samples) <= 2).all():
        raise UserError("The samples must be floats from −1 to 1. Divide 16-bit ones by 32768.")
    samples = samples.astype(np.float32)
    return samples if rate == SAMPLE_RATE else resample(samples, rate)
