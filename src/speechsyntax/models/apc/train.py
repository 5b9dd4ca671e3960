"""Training APC on random batches of utterances, as in the paper."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from speechsyntax.features.normalise import normalised
from speechsyntax.features.shards import TrainingSet, Utterances
from speechsyntax.models.apc.batches import (
    Group,
    check_batching,
    frames_that_fit,
    make_groups,
    set_gradient,
    utterance_errors,
)
from speechsyntax.models.apc.lstm import cudnn_takes
from speechsyntax.models.apc.model import untrained_model
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.snapshots import snapshot_path, snapshot_steps
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Compute
from speechsyntax.training import loop
from speechsyntax.training.checkpoints import save_checkpoint
from speechsyntax.training.device import Hardware, choose_hardware

log = logging.getLogger(__name__)
REVIEWS = 25
PREFETCHED_BATCHES = 4


class ApcTrainer:
    loss_names: tuple[str, ...] = ("train_loss",)

    def __init__(
        self, data: TrainingSet, settings: ApcTraining, run: Run, hardware: Hardware, folder: Path
    ) -> None:
        halved = hardware.dtype == torch.bfloat16
        if halved and hardware.is_cuda and not cudnn_takes(hardware.dtype, hardware.device):
            log.warning("This build of torch has no fast bfloat16 LSTM, so APC trains in float32.")
            hardware = replace(hardware, dtype=torch.float32)
        self.data, self.settings, self.run = data, settings, run
        self.hardware, self.folder = hardware, folder
        self.steps_per_epoch = -(-len(data.train) // settings.batch_size)
        self.steps = min(run.epochs * self.steps_per_epoch, settings.max_steps or 2**62)
        self.review_every = -(-self.steps // REVIEWS)
        self.snapshots = set(snapshot_steps(run.snapshot_every, run.snapshot_until, self.steps))
        too_short = int((data.train.index["frames"] <= run.n).sum())
        if too_short == len(data.train) or (data.validation.index["frames"] <= run.n).all():
            raise UserError(
                f"No training or no validation utterance is longer than n = {run.n} frames. "
                "Lower apc.n, or raise apc.validation_share."
            )
        log.info("%d of %d utterances are too short to predict from", too_short, len(data.train))

        self.shape = {"mels": len(data.mean), "hidden": settings.hidden, "layers": settings.layers}
        self.apc = untrained_model(**self.shape, seed=run.seed)
        check_batching(self.apc, len(data.mean), run.n)
        self.apc.to(hardware.device)
        self.adamw = torch.optim.AdamW(
            self.apc.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self.max_frames = frames_that_fit(self.apc, hardware)
        self.readers = ThreadPoolExecutor(PREFETCHED_BATCHES if hardware.is_gpu else 1)
        self.coming: dict[int, Future[list[Group]]] = {}
        self.epoch, self.order = -1, np.zeros(0, int)

    def parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {"apc": self.apc, "adamw": self.adamw}

    def rows_of(self, done: int) -> np.ndarray:
        epoch, place = divmod(done, self.steps_per_epoch)
        if epoch != self.epoch:
            random = np.random.default_rng([self.run.seed, epoch])
            self.epoch, self.order = epoch, random.permutation(len(self.data.train))
        return self.order[place * self.settings.batch_size :][: self.settings.batch_size]

    def prepared(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        direction = -1 if self.run.reverse else 1
        statistics = (self.settings.normalisation, self.data.mean, self.data.std)
        return [normalised(frames[::direction], *statistics) for frames in utterances]

    def read_batch(self, rows: np.ndarray) -> list[Group]:
        utterances = self.prepared(self.data.train.read(rows))
        packed, pinned = self.hardware.is_gpu, self.hardware.is_cuda
        return make_groups(utterances, self.run.n, self.max_frames, packed, pinned)

    def step(self, done: int) -> torch.Tensor:
        if done == 0:
            self._snapshot(0)
        for ahead in range(done, min(done + 1 + PREFETCHED_BATCHES, self.steps)):
            if ahead not in self.coming:
                self.coming[ahead] = self.readers.submit(self.read_batch, self.rows_of(ahead))
        groups = self.coming.pop(done).result()
        loss = set_gradient(self.apc, groups, self.hardware.dtype)
        torch.nn.utils.clip_grad_norm_(self.apc.parameters(), self.settings.clip_norm)
        self.adamw.step()
        self._snapshot(done + 1)
        return loss[None]

    def _snapshot(self, done: int) -> None:
        if done in self.snapshots:
            save_checkpoint(snapshot_path(self.folder, done), self.model())

    def review(self, done: int, history: loop.History) -> dict[str, float]:
        return self.held_out_losses(self.data.validation, self.hardware.dtype)

    def held_out_losses(self, held_out: Utterances, dtype: torch.dtype) -> dict[str, float]:
        """The model's loss, and the loss of copying the current frame."""
        n, total, copied, count = self.run.n, 0.0, 0.0, 0
        by_length = np.argsort(held_out.index["frames"], kind="stable")
        for chunk in held_out.in_chunks(by_length, self.max_frames):
            utterances = self.prepared(chunk)
            errors = utterance_errors(self.apc, utterances, n, dtype)
            total += sum(float(own.sum()) for own in errors)
            copied += sum(float(np.abs(x[n:] - x[:-n]).mean(1).sum()) for x in utterances)
            count += sum(map(len, errors))
        return {"validation_loss": total / count, "copy_loss": copied / count}

    def model(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "n": self.run.n,
            "normalisation": self.settings.normalisation,
            "mean": torch.tensor(self.data.mean),
            "std": torch.tensor(self.data.std),
            "weights": self.apc.state_dict(),
        }


def train_apc(split: Path, settings: ApcTraining, run: Run, compute: Compute, folder: Path) -> None:
    trainer = ApcTrainer(TrainingSet(split), settings, run, choose_hardware(compute), folder)
    loop.train(trainer, folder, compute.save_every_seconds)
