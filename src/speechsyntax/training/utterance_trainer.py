"""Training a learner on random batches of utterances, as the APC paper does."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import ClassVar, Generic, TypeVar

import numpy as np
import torch

from speechsyntax.config.errors import UserError
from speechsyntax.features.shards import TrainingSet, Utterances
from speechsyntax.io.progress import routine
from speechsyntax.training import loop
from speechsyntax.training.batches import (
    Group,
    Layout,
    check_batching,
    frames_that_fit,
    make_groups,
    set_gradient,
    utterance_errors,
)
from speechsyntax.training.device import Hardware
from speechsyntax.training.lstm import cudnn_takes
from speechsyntax.training.predictive import Causal, Predictive
from speechsyntax.training.settings import LstmTraining
from speechsyntax.training.tiles import Replayer

log = logging.getLogger(__name__)
REVIEWS = 25
PREFETCHED_BATCHES = 4
Network = TypeVar("Network", bound=Predictive)


class UtteranceTrainer(Generic[Network]):
    """A learner adds `prepared`, `trivial_errors` and `model`. Its batches follow from the seed."""

    loss_names: tuple[str, ...] = ("train_loss",)
    name: ClassVar[str]  # of the learner
    trivial_loss: ClassVar[str]  # its column for `trivial_errors`
    if_too_short: ClassVar[str]  # the way out, when no utterance is long enough

    def __init__(
        self,
        network: Network,
        data: TrainingSet,
        settings: LstmTraining,
        hardware: Hardware,
        *,
        n: int,
        seed: int,
        epochs: int,
    ) -> None:
        halved = hardware.dtype == torch.bfloat16
        if halved and hardware.is_cuda and not cudnn_takes(hardware.dtype, hardware.device):
            log.warning("This build of torch has no fast bfloat16 LSTM, so training is in float32.")
            hardware = replace(hardware, dtype=torch.float32)
        self.data, self.settings, self.hardware = data, settings, hardware
        self.n, self.seed = n, seed
        self.steps_per_epoch = -(-len(data.train) // settings.batch_size)
        self.steps = min(epochs * self.steps_per_epoch, settings.max_steps or 2**62)
        self.review_every = -(-self.steps // REVIEWS)
        too_short = int((data.train.index["frames"] <= n).sum())
        if too_short == len(data.train) or (data.validation.index["frames"] <= n).all():
            raise UserError(
                f"No training or no validation utterance is longer than n = {n} frames. "
                + self.if_too_short
            )
        routine.info(
            "%d of %d utterances are too short to predict from", too_short, len(data.train)
        )

        check_batching(network, self.prepared(data.train.read(np.arange(1)))[0], n)
        self.network = network.to(hardware.device)
        self.adamw = torch.optim.AdamW(
            network.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self.max_frames = frames_that_fit(network, hardware)
        self.replayer = Replayer() if hardware.is_cuda else None
        self.readers = ThreadPoolExecutor(PREFETCHED_BATCHES if hardware.is_gpu else 1)
        self.coming: dict[int, Future[list[Group]]] = {}
        self.epoch, self.order = -1, np.zeros(0, int)

    def prepared(self, utterances: list[np.ndarray]) -> list[np.ndarray]:
        """Stored utterances, as the network takes them."""
        raise NotImplementedError

    def trivial_errors(self, x: np.ndarray) -> np.ndarray:
        """Those of a guess that needs no network. A model that does worse is undertrained."""
        raise NotImplementedError

    def parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {self.name: self.network, "adamw": self.adamw}

    def rows_of(self, done: int) -> np.ndarray:
        epoch, place = divmod(done, self.steps_per_epoch)
        if epoch != self.epoch:
            random = np.random.default_rng([self.seed, epoch])
            self.epoch, self.order = epoch, random.permutation(len(self.data.train))
        return self.order[place * self.settings.batch_size :][: self.settings.batch_size]

    def read_batch(self, rows: np.ndarray) -> list[Group]:
        utterances = self.prepared(self.data.train.read(rows))
        layout: Layout = "tiled" if self.hardware.is_gpu else "sliced"
        if isinstance(self.network, Causal):
            layout = "padded"
        return make_groups(utterances, self.n, self.max_frames, layout, self.hardware.is_cuda)

    def batch(self, done: int) -> list[Group]:
        for ahead in range(done, min(done + 1 + PREFETCHED_BATCHES, self.steps)):
            if ahead not in self.coming:
                self.coming[ahead] = self.readers.submit(self.read_batch, self.rows_of(ahead))
        return self.coming.pop(done).result()

    def step(self, done: int) -> torch.Tensor:
        if isinstance(self.network, Causal):  # so that its dropout resumes as it would have gone on
            torch.manual_seed(int(np.random.default_rng([self.seed, done]).integers(2**62)))
        loss = set_gradient(self.network, self.batch(done), self.hardware.dtype, self.replayer)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip_norm)
        self.adamw.step()
        return loss[None]

    def review(self, done: int, history: loop.History) -> dict[str, float]:
        return self.held_out_losses(self.data.validation, self.hardware.dtype)

    def held_out_losses(self, held_out: Utterances, dtype: torch.dtype) -> dict[str, float]:
        total, trivial, count = 0.0, 0.0, 0
        by_length = np.argsort(held_out.index["frames"], kind="stable")
        for chunk in held_out.in_chunks(by_length, self.max_frames):
            utterances = self.prepared(chunk)
            errors = utterance_errors(self.network, utterances, self.n, dtype)
            total += sum(float(by_frame.sum()) for by_frame in errors)
            trivial += sum(float(self.trivial_errors(x).sum()) for x in utterances)
            count += sum(map(len, errors))
        return {"validation_loss": total / count, self.trivial_loss: trivial / count}
