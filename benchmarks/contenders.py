"""The workloads of speed.py, and the training loops that it times on them."""

import resource
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from plain_loops import (
    PlainGan,
    add_fair_gradient,
    add_packed_gradient,
    batch_loss,
    packed_sub_batches,
    sorted_sub_batches,
)
from stores import write_split, write_unit_split

from speechsyntax.config.schema import Code, Compute, GanTraining
from speechsyntax.features.shards import TrainingSet
from speechsyntax.gan.model.train import GanTrainer
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.apc.train import ApcTrainer
from speechsyntax.models.cpc import settings as cpc
from speechsyntax.models.cpc.train import CpcTrainer
from speechsyntax.models.units.settings import Run as UnitRun
from speechsyntax.models.units.train import UnitTrainer
from speechsyntax.training.device import Hardware, choose_hardware
from speechsyntax.training.utterance_trainer import UtteranceTrainer

N = 3
SAMPLE_EVERY = 16
ON_GPU = torch.cuda.is_available()


def child_directed_seconds(random: np.random.Generator, count: int) -> np.ndarray:
    """Two log-normals, fitted to 2.2 million adult utterances of CHILDES Eng-NA and Eng-UK."""
    narrow = random.random(2 * count) < 0.338
    seconds = random.lognormal(np.where(narrow, 0.335, 0.295), np.where(narrow, 0.482, 0.912))
    return seconds[(seconds >= 0.1) & (seconds <= 30)][:count]


def audiobook_seconds(random: np.random.Generator, count: int) -> np.ndarray:
    """Between the deciles of 434 utterances of LibriSpeech."""
    deciles = [1.9, 6.7, 10.6, 12.3, 13.1, 13.9, 14.5, 15.0, 15.3, 15.8, 17.3]
    return np.interp(random.random(count), np.linspace(0, 1, 11), deciles)


@dataclass(frozen=True)
class Workload:
    name: str
    compute: Compute
    folder: Path
    apc: ApcTraining = field(default_factory=ApcTraining)
    gan: GanTraining = field(default_factory=GanTraining)

    @property
    def learner(self) -> str:
        return self.name.partition("-")[0]

    def write_data(self, steps: int) -> None:
        if self.name == "gan":
            return
        random = np.random.default_rng(0)
        draw = audiobook_seconds if self.name.endswith("audiobook") else child_directed_seconds
        noise = random.standard_normal((3000, 80), np.float32).astype(np.float16)
        lengths = (100 * draw(random, self.apc.batch_size * steps + 1)).astype(int) - 2
        if self.learner == "units":  # one every 40 ms, and two boundary marks
            units = random.integers(50, size=(3000, 1))
            write_unit_split(self.folder, [units[: n // 4 + 2] for n in lengths], held_out=1)
        else:
            write_split(self.folder, [noise[:length] for length in lengths], held_out=1)

    def trainer(self, hardware: Hardware) -> UtteranceTrainer | GanTrainer:
        if self.name == "gan":
            items = np.random.default_rng(0).uniform(-1, 1, (500, 16_384)).astype(np.float32)
            return GanTrainer(items, Code(), self.gan, 10**6, hardware, self.folder)
        if self.learner == "units":
            return UnitTrainer(self.folder, self.apc, UnitRun(0, 2, False), hardware)
        data = TrainingSet(self.folder)
        if self.learner == "cpc":
            run = cpc.Run(0, 2, False, "corpus")
            return CpcTrainer(data, cpc.Objective(), self.apc, run, hardware)
        return ApcTrainer(data, self.apc, Run(N, 0, 2), hardware, self.folder)


def clock() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


def work_in(trainer: UtteranceTrainer | GanTrainer, steps: range) -> int:
    """Real frames or units for an LSTM, and steps for the GAN."""
    if isinstance(trainer, GanTrainer):
        return len(steps)
    return sum(int(trainer.data.train.index["frames"][trainer.rows_of(s)].sum()) for s in steps)


class Ours:
    def __init__(self, workload: Workload) -> None:
        self.trainer = workload.trainer(choose_hardware(workload.compute))

    def rate(self, steps: range) -> float:
        # A pause fills the queue of batches, so the next ones are timed in place of those.
        started = clock()
        for step in steps:
            self.trainer.step(step)
        for coming in getattr(self.trainer, "coming", {}).values():
            coming.result()
        return work_in(self.trainer, steps) / (clock() - started)

    def facts(self) -> dict[str, float | str | int]:
        unit = 1 if sys.platform == "darwin" else 1024
        resident = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        return {
            "peak_gb": (torch.cuda.max_memory_reserved() if ON_GPU else resident) / 1e9,
            "limit_gflops": matrix_product_flops(self.trainer.hardware) / 1e9,
            **self.trainer.hardware.describe(),
        }


class Rival:
    """With PyTorch as it comes: `choose_hardware` would tune this process too."""

    def __init__(self, workload: Workload, autocast: bool = False) -> None:
        torch.set_num_threads(workload.compute.threads)
        device = torch.device("cuda" if ON_GPU else "cpu")
        self.trainer = workload.trainer(Hardware(device, torch.float32, 8e9))
        self.autocast = autocast

    def prepared(self, step: int) -> Callable[[], object]:
        """A step whose data have been read, which is not timed."""
        raise NotImplementedError

    def rate(self, steps: range) -> float:
        ready = [self.prepared(step) for step in steps]
        if ON_GPU:  # an untimed step takes back the memory that was left to the others
            ready[0]()
        started = clock()
        for step in ready:
            step()
        seconds = clock() - started
        torch.cuda.empty_cache()
        return work_in(self.trainer, steps) / seconds


class PlainGanLoop(Rival):
    def __init__(self, workload: Workload, autocast: bool = False) -> None:
        super().__init__(workload, autocast)
        self.plain = PlainGan(self.trainer)

    def prepared(self, step: int) -> Callable[[], object]:
        drawn = self.trainer.draw(step)
        return lambda: self.plain.step(*drawn, autocast=self.autocast)


class LstmRival(Rival):
    def __init__(self, workload: Workload, autocast: bool = False) -> None:
        super().__init__(workload, autocast)
        self.model, self.n = self.trainer.network.train(), self.trainer.n
        if workload.learner == "cpc":  # any frames cost as much as the batch's own
            self.model.from_batch = self.model.bank
        self.adamw = torch.optim.AdamW(self.model.parameters())

    def batch(self, step: int) -> list[torch.Tensor]:
        read = self.trainer.data.train.read(self.trainer.rows_of(step))
        return [torch.tensor(x) for x in sorted(self.trainer.prepared(read), key=len, reverse=True)]

    def update(self, add_gradient: Callable[[], object]) -> None:
        self.adamw.zero_grad()
        add_gradient()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 5)
        self.adamw.step()


class FairLoop(LstmRival):
    """The best simple loop on a CPU: eight padded parts of like lengths."""

    def prepared(self, step: int) -> Callable[[], object]:
        parts = sorted_sub_batches(self.batch(step), self.n)
        return lambda: self.update(
            lambda: add_fair_gradient(self.model, parts, self.n, self.autocast)
        )


class PackedLoop(LstmRival):
    """The best simple loop on a GPU: packed sequences, in as few parts as fit on the card."""

    parts = 1

    def prepared(self, step: int) -> Callable[[], object]:
        parts = packed_sub_batches(self.batch(step), self.n, self.parts)
        if ON_GPU:
            parts = [(frames.pin_memory(), rows.pin_memory()) for frames, rows in parts]
        return lambda: self.update(
            lambda: add_packed_gradient(self.model, parts, self.n, self.autocast)
        )

    def rate(self, steps: range) -> float:
        while True:
            try:
                return super().rate(steps)
            except torch.OutOfMemoryError:
                if self.parts >= self.trainer.settings.batch_size:
                    raise
                self.parts *= 2
                print(f"  out of memory: taking each batch in {self.parts} parts", flush=True)


class WholeBatchLoop(LstmRival):
    """The plain loop on a CPU, timed on every so many utterances, the longest among them."""

    def __init__(self, workload: Workload, packed: bool) -> None:
        super().__init__(workload)
        self.packed = packed
        self.shares: list[float] = []

    def prepared(self, step: int) -> Callable[[], object]:
        batch = self.batch(step)
        sample = batch[::SAMPLE_EVERY]
        size = (lambda some: sum(map(len, some))) if self.packed else len
        self.shares.append(size(sample) / size(batch))
        return lambda: self.update(
            lambda: batch_loss(self.model, sample, self.n, self.packed).backward()
        )

    def rate(self, steps: range) -> float:
        self.shares = []
        return super().rate(steps) * float(np.mean(self.shares))

    def rate_if_above(self, steps: range, floor: float) -> float:
        """The packed loop can take many minutes, so end the process once it has lost."""
        signal.alarm(int(work_in(self.trainer, steps) / SAMPLE_EVERY / floor) + 1)
        rate = self.rate(steps)
        signal.alarm(0)
        return rate


def matrix_product_flops(hardware: Hardware) -> float:
    size = 8192 if ON_GPU else 3072
    matrix = torch.randn(size, size, device=hardware.device).to(hardware.dtype)
    products = [lambda: matrix @ matrix]
    if not ON_GPU and torch.backends.mkldnn.is_available():  # MKL is slow on some processors
        products.append(lambda: torch.nn.functional.linear(matrix.to_mkldnn(), matrix.to_mkldnn()))
    best = float("inf")
    for product in products * 5:
        started = clock()
        product()
        best = min(best, clock() - started)
    return 2 * size**3 / best
