"""Log-mel frames. Each frame depends on its own window alone."""

import numpy as np
import torch
import torchaudio

from speechsyntax.config.schema import SAMPLE_RATE, Features


class LogMel:
    def __init__(self, settings: Features) -> None:
        self.settings = settings
        self.window = settings.window_ms * SAMPLE_RATE // 1000
        # The window is padded with zeros until the narrowest filter holds a frequency bin.
        narrowest_hz = 700 * ((1 + SAMPLE_RATE / 2 / 700) ** (2 / (settings.mels + 1)) - 1)
        size = self.window * int(np.ceil(SAMPLE_RATE / narrowest_hz / self.window))
        self.margin = (size - self.window) // 2
        self.power = torchaudio.transforms.MelSpectrogram(
            SAMPLE_RATE,
            n_fft=size,
            win_length=self.window,
            hop_length=settings.hop_ms * SAMPLE_RATE // 1000,
            pad=self.margin,
            n_mels=settings.mels,
            center=False,
        )

    @torch.inference_mode()
    def __call__(self, samples: np.ndarray) -> np.ndarray:
        """(samples,) → (frames, mels)"""
        if len(samples) < self.window:
            return np.zeros((0, self.settings.mels), np.float32)
        power = self.power(torch.from_numpy(samples))
        return power.clamp_min_(self.settings.log_floor).log_().T.numpy()
