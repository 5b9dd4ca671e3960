"""CPC: pick out each of the next n frames from among frames of other moments, the negatives.

    c_1 … c_T = LSTM(x_1 … x_T)                      as in APC
    match_k(x, i) = g(x) · W_k c_i / √d              g is a small network that sees one frame
    error_i   = −(1 / n) Σ_k log softmax(match_k)(x_{i+k}),  among x_{i+k} and the negatives
    score(x)  = −(1 / (T − n)) Σ error_i

The original encodes the waveform. This takes log-mels, so that only the objective differs from APC.
In training the negatives come from the batch. A score uses a fixed bank of them, from the training
corpus, so it depends on no other stimulus.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.training.predictive import Predictive

ENCODER_HIDDEN = 128


class CPC(Predictive):
    bank: Tensor

    def __init__(
        self, mels: int, hidden: int, layers: int, n: int, embedding: int, negatives: int
    ) -> None:
        super().__init__()
        self.n, self.embedding = n, embedding
        self.lstm = nn.LSTM(mels, hidden, layers)
        self.w = nn.Linear(hidden, n * embedding)
        self.g = nn.Sequential(
            nn.Linear(mels, ENCODER_HIDDEN), nn.ReLU(), nn.Linear(ENCODER_HIDDEN, embedding)
        )
        self.register_buffer("bank", torch.zeros(negatives, mels))
        self.from_batch = self.bank  # the trainer sets it for each step

    def forward(self, x: Tensor) -> Tensor:
        """Normalised log-mels, (T, mels) → the predictions W_k c_i, (T, n, d)."""
        context, _ = self.lstm(x)
        return self.w(context).unflatten(1, (self.n, self.embedding))

    def errors_at(self, frames: Tensor, now: Tensor, n: int) -> Tensor:
        predictions, scale = self(frames[now]), self.embedding**-0.5
        following = now[:, None] + torch.arange(1, n + 1, device=now.device)
        # The same as g(frames)[following], with a much faster gradient.
        true = functional.embedding(following, self.g(frames) * scale)
        negatives = self.g(self.from_batch if self.training else self.bank) * scale
        true_match = (predictions * true).sum(2, keepdim=True, dtype=torch.float32)
        matches = torch.cat([true_match, (predictions @ negatives.T).float()], 2)
        return -matches.log_softmax(2)[:, :, 0].mean(1)

    @property
    def bytes_beside_lstm(self) -> int:
        return super().bytes_beside_lstm + 20 * self.n * (self.embedding + len(self.bank))
