"""What the learners have in common: a network hears an utterance, and predicts what follows."""

import torch
from torch import Tensor, nn

from speechsyntax.training.lstm import run_by_layer, running_as


class Predictive(nn.Module):
    """A learner defines `forward` and `frame_errors`, or else `errors_at`.

    They are given the frames of many utterances at once, and only an nn.LSTM is told which frame
    follows which. Every other operation must treat each frame by itself; `batches.py` checks that.
    """

    lstm: nn.LSTM

    def frame_errors(self, future: Tensor, y: Tensor) -> Tensor:
        """The frames n ahead, and their predictions → an error for each."""
        raise NotImplementedError

    def errors_at(self, frames: Tensor, now: Tensor, n: int) -> Tensor:
        """The errors of the predictions made at the rows `now` of `frames`."""
        return self.frame_errors(frames[now + n], self(frames[now]).float())

    def errors(self, x: Tensor, n: int) -> Tensor:
        """One utterance of T frames → its T − n errors."""
        return self.errors_at(x, torch.arange(len(x) - n, device=x.device), n)

    def layer_states(self, x: Tensor) -> Tensor:
        """One utterance of T frames → each LSTM layer's output, (layers, T, hidden)."""
        return self.side_by_side_states(x[:, None])[:, :, 0]

    def side_by_side_states(self, x: Tensor) -> Tensor:
        """Utterances padded at their ends, (T, rows, …) → (layers, T, rows, hidden)."""
        states: list[Tensor] = []

        def keeping_each_layer(inputs: Tensor) -> Tensor:
            states.extend(run_by_layer(self.lstm, inputs.unflatten(0, x.shape[:2])))
            return states[-1].flatten(0, 1)

        with running_as(self.lstm, keeping_each_layer):
            self(x.flatten(0, 1))
        return torch.stack(states)

    @property
    def bytes_beside_lstm(self) -> int:
        """What training keeps for each frame, outside the LSTM."""
        return 32 * self.lstm.input_size

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Causal(Predictive):
    """Any other network that predicts frames, such as a GRU or a Transformer.

    `forward` takes utterances side by side, padded at their ends, (T, utterances, mels), and gives
    predictions of that shape. None may depend on a later frame; `batches.py` checks that.
    """

    def frame_errors(self, future: Tensor, y: Tensor) -> Tensor:
        return (future - y).abs().mean(-1)

    def errors_at(self, frames: Tensor, now: Tensor, n: int) -> Tensor:
        return super().errors_at(frames, now.view(len(now), -1), n).flatten()
