"""The models that a training saves on its way, for Figure 2."""

from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.io.files import read_json
from speechsyntax.store.layout import RECORD


def snapshot_steps(every: int, until: int, steps: int) -> list[int]:
    last = min(until, steps)
    return [*range(0, last, every), last] if every else []


def snapshot_path(training: Path, step: int) -> Path:
    return training / "snapshots" / f"{step_name(step)}.pt"


def step_name(step: int) -> str:
    return f"step{step:07d}"


def saved_steps(training: Path) -> list[int]:
    """The steps at which a finished training saved a snapshot, whether or not it is still there."""
    run = read_json(training / RECORD)["settings"]["run"]
    steps = read_json(training / "training.json")["steps"]
    return snapshot_steps(run["snapshot_every"], run["snapshot_until"], steps)


def check_snapshots(training: Path) -> None:
    if missing := [s for s in saved_steps(training) if not snapshot_path(training, s).exists()]:
        raise UserError(
            f"{training / 'snapshots'}: lacks the snapshots of step {some_of(missing)}, which "
            f"Figure 2 needs. Restore them, or remove {training} to train again. "
            "results/figure1.pdf needs none."
        )
