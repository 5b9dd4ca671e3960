"""Training APC, with the snapshots that Figure 2 needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from speechsyntax.features.normalise import normalised
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.model import APC
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.snapshots import snapshot_path, snapshot_steps
from speechsyntax.training.checkpoints import save_checkpoint
from speechsyntax.training.device import Hardware
from speechsyntax.training.predictive import Predictive
from speechsyntax.training.utterance_trainer import UtteranceTrainer


class ApcTrainer(UtteranceTrainer[Predictive]):
    name = "apc"
    trivial_loss = "copy_loss"
    if_too_short = "Lower apc.n, or raise apc.validation_share."

    def __init__(
        self,
        data: TrainingSet,
        settings: ApcTraining,
        run: Run,
        hardware: Hardware,
        folder: Path,
        network: Callable[..., Predictive] = APC,
    ) -> None:
        self.run, self.folder, self.normalisation = run, folder, settings.normalisation
        self.shape = {"mels": len(data.mean), "hidden": settings.hidden, "layers": settings.layers}
        torch.manual_seed(run.seed)
        apc = network(**self.shape)
        super().__init__(apc, data, settings, hardware, n=run.n, seed=run.seed, epochs=run.epochs)
        self.snapshots = set(snapshot_steps(run.snapshot_every, run.snapshot_until, self.steps))

    def prepared(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        direction = -1 if self.run.reverse else 1
        statistics = (self.normalisation, self.data.mean, self.data.std)
        return [normalised(frames[::direction], *statistics) for frames in utterances]

    def trivial_errors(self, x: np.ndarray) -> np.ndarray:
        """Those of copying the current frame."""
        return np.abs(x[self.n :] - x[: -self.n]).mean(1)

    def step(self, done: int) -> torch.Tensor:
        if done == 0:
            self._snapshot(0)
        loss = super().step(done)
        self._snapshot(done + 1)
        return loss

    def _snapshot(self, done: int) -> None:
        if done in self.snapshots:
            save_checkpoint(snapshot_path(self.folder, done), self.model())

    def model(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "n": self.n,
            "normalisation": self.normalisation,
            "mean": torch.tensor(self.data.mean),
            "std": torch.tensor(self.data.std),
            "weights": self.network.state_dict(),
        }
