"""A stored network, ready to hear utterances."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch

from speechsyntax.features.normalise import normalised
from speechsyntax.models.registry import FAMILIES
from speechsyntax.training.batches import utterance_errors
from speechsyntax.training.checkpoints import load_checkpoint
from speechsyntax.training.device import tensor_cores


class Learned:
    """With `untrained_seed`, the weights are those that its training would start from.

    What was only measured on the corpus, such as the scale of the input, is kept.
    """

    def __init__(
        self, training: Path, device: torch.device, untrained_seed: int | None = None
    ) -> None:
        self._stored = stored = load_checkpoint(training / "model.pt")
        (family,) = (f for f in FAMILIES if f"train_{f.name}" == training.parent.name)
        torch.manual_seed(untrained_seed or 0)
        network = resolve_name(family.network)(**stored["shape"])
        fresh = {} if untrained_seed is None else dict(network.named_parameters())
        network.load_state_dict(stored["weights"] | fresh)
        self.network = network.to(device).eval()
        self.n: int = stored["n"]

    def errors(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        return utterance_errors(self.network, list(map(self._prepared, utterances)), self.n)

    @torch.no_grad()
    def states(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        """(layers, frames, hidden units) for each. Padding costs time, so give like lengths."""
        inputs = [torch.from_numpy(self._prepared(x)) for x in utterances]
        padded = torch.nn.utils.rnn.pad_sequence(inputs).to(self.network.device)
        with tensor_cores(False):
            states = self.network.side_by_side_states(padded).cpu().numpy()
        return [states[:, : len(x), row] for row, x in enumerate(utterances)]

    def _prepared(self, x: np.ndarray) -> np.ndarray:
        if "mean" not in self._stored:  # discrete units
            return x.astype(np.int64)
        mean, std = self._stored["mean"].numpy(), self._stored["std"].numpy()
        return normalised(x, self._stored["normalisation"], mean, std)
