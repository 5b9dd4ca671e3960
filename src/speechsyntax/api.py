"""Stored models, for your own Python code. docs/api.md has an example."""

import os
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.features.stages import features_behind
from speechsyntax.models.apc.stages import TrainApc
from speechsyntax.models.apc.trained import TrainedApc
from speechsyntax.store.layout import RECORD
from speechsyntax.store.recipes import stored_record

__all__ = ["TrainedApc", "UserError", "load_model"]


def load_model(path: str | os.PathLike[str]) -> TrainedApc:
    """`path` is a training's folder, or its `model.pt`, or one of its snapshots."""
    given = Path(path)
    checkpoint = given / "model.pt" if given.is_dir() else given
    nearest = checkpoint.resolve().parents[:2]
    folder = next((own for own in nearest if (own / RECORD).exists()), None)
    if not (checkpoint.is_file() and folder and stored_record(folder)["stage"] == TrainApc.name):
        raise UserError(
            f"{given}: is not a trained APC. Give a finished folder of "
            f"results/store/{TrainApc.name}/, or a checkpoint that lies in one."
        )
    return TrainedApc(checkpoint, features_behind(folder))
