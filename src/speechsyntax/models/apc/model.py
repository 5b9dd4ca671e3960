"""APC as the paper defines it.

    y_1 … y_T = Linear(LSTM(x_1 … x_T))
    error_i   = |x_{i+n} − y_i|,  for i = 1 … T − n
    loss      = the mean of error_i over a batch
    score(x)  = −(1 / (T − n)) Σ error_i

|·| is the mean over mel bands: the paper's L1 norm, divided by a constant.

Training and scoring both run `forward` and `frame_errors`, so an edit to either changes both.
They are given the frames of many utterances at once, and only an nn.LSTM is told which frame
follows which. Every other operation must treat each frame by itself; each run checks that.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from speechsyntax.training.checkpoints import load_checkpoint
from speechsyntax.training.predictive import Predictive


class APC(Predictive):
    def __init__(self, mels: int = 80, hidden: int = 512, layers: int = 3) -> None:
        super().__init__()
        self.lstm = nn.LSTM(mels, hidden, layers)
        self.output = nn.Linear(hidden, mels)

    def forward(self, x: Tensor) -> Tensor:
        """Normalised log-mels x, (T, mels) → predictions y, (T, mels)."""
        hidden, _ = self.lstm(x)
        return self.output(hidden)

    def frame_errors(self, future: Tensor, y: Tensor) -> Tensor:
        """Frames x_{i+n} and their predictions y_i → error_i."""
        return (future - y).abs().mean(1)

    def errors(self, x: Tensor, n: int) -> Tensor:
        """One utterance, (T, mels) → its T − n errors."""
        return self.frame_errors(x[n:], self(x)[:-n])

    def score(self, x: Tensor, n: int) -> Tensor:
        """The paper's score. Score files pool the same errors as `scoring.reduction` says."""
        return -self.errors(x, n).mean()


def untrained_model(mels: int, hidden: int, layers: int, seed: int) -> APC:
    torch.manual_seed(seed)
    return APC(mels, hidden, layers)


def load_model(path: Path) -> tuple[APC, dict[str, Any]]:
    """The model, and the rest of its checkpoint: `n`, `normalisation`, `mean` and `std`."""
    stored = load_checkpoint(path)
    model = APC(**stored["shape"])
    model.load_state_dict(stored.pop("weights"))
    return model, stored
