"""APC as the paper defines it.

    y_1 … y_T = Linear(LSTM(x_1 … x_T))
    error_i   = |x_{i+n} − y_i|,  for i = 1 … T − n
    loss      = the mean of error_i over a batch
    score(x)  = −(1 / (T − n)) Σ error_i

|·| is the mean over mel bands: the paper's L1 norm, divided by a constant.
`batches.py` computes the same errors for many utterances at once.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from speechsyntax.training.checkpoints import load_checkpoint


class APC(nn.Module):
    def __init__(self, mels: int = 80, hidden: int = 512, layers: int = 3) -> None:
        super().__init__()
        self.lstm = nn.LSTM(mels, hidden, layers)
        self.output = nn.Linear(hidden, mels)

    def forward(self, x: Tensor) -> Tensor:
        """Normalised log-mels x, (T, mels) → predictions y, (T, mels)."""
        hidden, _ = self.lstm(x)
        return self.output(hidden)

    def errors(self, x: Tensor, n: int) -> Tensor:
        y = self(x)
        return (x[n:] - y[:-n]).abs().mean(1)

    def score(self, x: Tensor, n: int) -> Tensor:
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
