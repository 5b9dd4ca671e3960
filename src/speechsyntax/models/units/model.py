"""A language model over units. An utterance u_1 … u_T starts and ends with a boundary mark.

P(u_{i+1} | u_1 … u_i) = softmax(Linear(LSTM(Embedding(u_1 … u_i))))
error_i  = −log P(u_{i+1} | u_1 … u_i)
score(u) = −(1 / (T − 1)) Σ error_i
"""

from torch import Tensor, nn
from torch.nn import functional

from speechsyntax.training.predictive import Predictive

EMBEDDING = 128


class UnitModel(Predictive):
    def __init__(self, symbols: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, hidden, layers)
        self.output = nn.Linear(hidden, symbols)

    def forward(self, units: Tensor) -> Tensor:
        """(T, 1) → the next unit's log-odds, (T, symbols)."""
        hidden, _ = self.lstm(self.embedding(units[:, 0]))
        return self.output(hidden)

    def frame_errors(self, future: Tensor, y: Tensor) -> Tensor:
        return functional.cross_entropy(y, future[:, 0], reduction="none")

    @property
    def bytes_beside_lstm(self) -> int:
        return super().bytes_beside_lstm + 20 * self.output.out_features
