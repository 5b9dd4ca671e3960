"""Training the language model, on the batches of utterances that APC would get."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.units.model import UnitModel
from speechsyntax.models.units.settings import Run
from speechsyntax.models.units.store import CENTRES
from speechsyntax.training.device import Hardware
from speechsyntax.training.settings import LstmTraining
from speechsyntax.training.utterance_trainer import UtteranceTrainer


class UnitTrainer(UtteranceTrainer[UnitModel]):
    name = "units"
    trivial_loss = "unigram_loss"
    if_too_short = ""  # with its boundary marks, no utterance is

    def __init__(self, units: Path, settings: LstmTraining, run: Run, hardware: Hardware) -> None:
        data, self.centres = TrainingSet(units), np.load(units / CENTRES)
        self.run, counts = run, np.array(data.summary["counts"]) + 1
        self.surprise = -np.log(counts / counts.sum())
        self.shape = {"symbols": len(counts), "hidden": settings.hidden, "layers": settings.layers}
        torch.manual_seed(run.seed)
        model = UnitModel(**self.shape)
        super().__init__(model, data, settings, hardware, n=1, seed=run.seed, epochs=run.epochs)

    def prepared(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        direction = -1 if self.run.reverse else 1
        return [units[::direction].astype(np.int64) for units in utterances]

    def trivial_errors(self, x: np.ndarray) -> np.ndarray:
        """Those of knowing only how common each unit is."""
        return self.surprise[x[1:, 0]]

    def model(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "n": self.n,
            "centres": torch.tensor(self.centres),
            "weights": self.network.state_dict(),
        }
