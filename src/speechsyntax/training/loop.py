"""The training loop: progress, loss history, saving, and resuming exactly where it stopped.

A trainer draws each step's batch and noise from (seed, step) alone. The step number is therefore
the whole of the random state and of the place in the data.
"""

import csv
import hashlib
import logging
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import torch

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import write_json
from speechsyntax.io.progress import Progress
from speechsyntax.training.checkpoints import ResumeState, load_checkpoint, save_checkpoint
from speechsyntax.training.device import Hardware

log = logging.getLogger(__name__)
# A time limit, Ctrl-C, and a closed terminal.
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
History = list[dict[str, float]]


class Interrupted(UserError):
    """A signal to stop arrived, and the state is saved."""


class Trainer(Protocol):
    steps: int
    review_every: int
    loss_names: tuple[str, ...]
    hardware: Hardware

    def parts(self) -> Mapping[str, torch.nn.Module | torch.optim.Optimizer]:
        """Everything that training changes."""

    def step(self, done: int) -> torch.Tensor:
        """Take the step that follows `done` steps. The losses stay on the device."""

    def review(self, done: int, history: History) -> dict[str, float]:
        """Further measures for the loss table, such as the validation loss."""

    def model(self) -> dict[str, Any]:
        """What `model.pt` holds."""


def train(trainer: Trainer, folder: Path, save_every_seconds: float) -> None:
    """Write `model.pt`, `losses.csv` and `training.json` to `folder`."""
    resume = ResumeState(folder)
    if (folder / "model.pt").exists():
        load_checkpoint(folder / "model.pt")  # refuses a damaged one
        log.info("already trained; to repeat the training, remove %s", folder)
    else:
        with _noting_signals() as received:
            _run(trainer, folder, resume, save_every_seconds, received)
    resume.discard()


def _run(
    trainer: Trainer, folder: Path, resume: ResumeState, save_every: float, received: list[int]
) -> None:
    state = resume.load() or {"done": 0, "history": [], "recent": [], "attempts": [], "parts": {}}
    for name, stored in state["parts"].items():
        trainer.parts()[name].load_state_dict(stored)
    first, history = state["done"], state["history"]
    recent = [losses.to(trainer.hardware.device) for losses in state["recent"]]
    attempts = [*state["attempts"], {"from_step": first, **trainer.hardware.describe()}]
    if first:
        log.info("resuming at step %d of %d", first, trainer.steps)

    progress = Progress(trainer.steps, f"steps on {attempts[-1]['device']}", first)
    saved = time.monotonic()
    for done in range(first + 1, trainer.steps + 1):
        recent.append(trainer.step(done - 1))
        if done % trainer.review_every == 0 or done == trainer.steps:
            means = _checked_means(trainer, recent, done)
            history.append({"step": done, **means, **trainer.review(done, history)})
            _write_losses(folder / "losses.csv", history)
            recent = []
        if progress.is_due() or done == trainer.steps:
            losses = _checked_means(trainer, recent, done) if recent else history[-1]
            listed = ", ".join(f"{k} {v:.4g}" for k, v in losses.items() if k != "step")
            progress.report(done, listed)
        stopping = bool(received)
        if done < trainer.steps and (stopping or time.monotonic() - saved >= save_every):
            _check_weights(trainer, done)
            parts = {name: part.state_dict() for name, part in trainer.parts().items()}
            so_far = {"done": done, "history": history, "recent": recent, "attempts": attempts}
            resume.save({**so_far, "parts": parts})
            saved = time.monotonic()
            if stopping:
                name = signal.Signals(received[0]).name
                raise Interrupted(f"Stopped by {name}; step {done} is saved. Run again to go on.")

    _check_weights(trainer, trainer.steps)
    _write_losses(folder / "losses.csv", history)
    summary = {"steps": trainer.steps, "attempts": attempts, "weights_sha256": _hash(trainer)}
    write_json(folder / "training.json", summary)
    save_checkpoint(folder / "model.pt", trainer.model())


def _checked_means(trainer: Trainer, recent: list[torch.Tensor], done: int) -> dict[str, float]:
    means = torch.stack(recent).mean(0).cpu()
    if not means.isfinite().all():
        raise _diverged(done)
    return dict(zip(trainer.loss_names, means.tolist(), strict=True))


def _weights(trainer: Trainer) -> list[torch.Tensor]:
    modules = [part for part in trainer.parts().values() if isinstance(part, torch.nn.Module)]
    return [weight.detach() for module in modules for weight in module.parameters()]


def _check_weights(trainer: Trainer, done: int) -> None:
    if not all(weight.isfinite().all() for weight in _weights(trainer)):
        raise _diverged(done)


def _hash(trainer: Trainer) -> str:
    hashed = hashlib.sha256()
    for weight in _weights(trainer):
        hashed.update(weight.cpu().numpy().tobytes())
    return hashed.hexdigest()


def _diverged(done: int) -> UserError:
    return UserError(
        f"Training became NaN or infinite by step {done}. Lower the learning rate, "
        "or set compute.precision to float32."
    )


def _write_losses(path: Path, history: History) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(history[0]))
        writer.writeheader()
        writer.writerows(history)


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """Collect the signals to stop. SLURM sends SIGTERM twice, so the loop does the saving."""
    received: list[int] = []
    if threading.current_thread() is not threading.main_thread():
        yield received
        return
    # One that is ignored, as under nohup, stays so.
    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = {n: signal.signal(n, lambda number, _: received.append(number)) for n in heeded}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
