"""Training CPC. What it adds to APC's training is the choice of negatives."""

import math
from typing import Any

import numpy as np
import torch

from speechsyntax.features.normalise import normalised
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.cpc.model import CPC
from speechsyntax.models.cpc.settings import Objective, Run
from speechsyntax.training.batches import Group
from speechsyntax.training.device import Hardware
from speechsyntax.training.settings import LstmTraining
from speechsyntax.training.utterance_trainer import UtteranceTrainer

BANK, NEGATIVES = 1, 2  # keep these draws apart from each other, and from the batches'


class CpcTrainer(UtteranceTrainer[CPC]):
    name = "cpc"
    trivial_loss = "chance_loss"
    if_too_short = "Lower cpc.n, or raise apc.validation_share."

    def __init__(
        self,
        data: TrainingSet,
        objective: Objective,
        settings: LstmTraining,
        run: Run,
        hardware: Hardware,
    ) -> None:
        self.run, self.negatives = run, objective.negatives
        sizes = {"mels": len(data.mean), "hidden": settings.hidden, "layers": settings.layers}
        self.shape = sizes | vars(objective)
        torch.manual_seed(run.seed)
        cpc = CPC(**self.shape)
        super().__init__(
            cpc, data, settings, hardware, n=objective.n, seed=run.seed, epochs=run.epochs
        )
        cpc.bank.copy_(torch.from_numpy(self._bank()))

    def prepared(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        direction = -1 if self.run.reverse else 1
        statistics = (self.run.normalisation, self.data.mean, self.data.std)
        return [normalised(frames[::direction], *statistics) for frames in utterances]

    def trivial_errors(self, x: np.ndarray) -> np.ndarray:
        """Those of guessing."""
        return np.full(max(len(x) - self.n, 0), math.log(1 + self.negatives))

    def _bank(self) -> np.ndarray:
        """Frames of the training set, each as likely as any other."""
        random, lengths = (
            np.random.default_rng([self.seed, 0, BANK]),
            self.data.train.index["frames"],
        )
        rows = random.choice(len(lengths), self.negatives, p=lengths / lengths.sum(dtype=float))
        utterances = (self.prepared(self.data.train.read(row))[0] for row in rows[:, None])
        return np.stack([random.choice(frames) for frames in utterances])

    def batch(self, done: int) -> list[Group]:
        """Its negatives are drawn from the whole of it, however it is cut to fit in memory."""
        groups = super().batch(done)
        if groups:
            random = np.random.default_rng([self.seed, done, NEGATIVES])
            sizes = [len(group.frames) for group in groups]
            drawn = np.sort(random.integers(sum(sizes), size=self.negatives))
            starts = np.cumsum(sizes) - sizes
            by_group = np.split(drawn, np.searchsorted(drawn, starts[1:]))
            frames = [
                group.frames.numpy()[rows - start]
                for group, rows, start in zip(groups, by_group, starts, strict=True)
            ]
            self.network.from_batch = self.hardware.send(np.concatenate(frames))
        return groups

    def model(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "n": self.n,
            "normalisation": self.run.normalisation,
            "mean": torch.tensor(self.data.mean),
            "std": torch.tensor(self.data.std),
            "weights": self.network.state_dict(),
        }
