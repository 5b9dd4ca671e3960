"""Checks of this machine: its driver, torch, precision and file locks."""

import fcntl
import tempfile
from collections.abc import Iterator
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.doctor.findings import Finding
from speechsyntax.io import machine

WAY_OUT = "See 'What can go wrong' in docs/cluster.md."


def check_torch() -> Finding:
    try:
        import torch
        import torchaudio
    except (ImportError, OSError, RuntimeError) as error:  # builds for different CUDAs, above all
        return Finding("PROBLEM", "torch", f"does not load: {error} {WAY_OUT}")
    built = f"CUDA {torch.version.cuda}" if torch.version.cuda else "CPUs"
    versions = f"{torch.__version__}, built for {built}, with torchaudio {torchaudio.__version__}"
    return Finding("ok", "torch", versions)


def check_hardware(compute: Compute) -> Iterator[Finding]:
    import torch

    from speechsyntax.training.device import NO_GPU, choose_hardware, has_bfloat16
    from speechsyntax.training.lstm import cudnn_takes

    cards = sorted(set(machine.ask_driver("name,driver_version")))
    named = "; ".join(card.replace(", ", ", driver ") for card in cards)
    try:
        hardware = choose_hardware(compute)
    except UserError as error:
        yield Finding("PROBLEM", "driver", f"{named or 'None answers'}. {error}")
        return
    if hardware.is_gpu:
        yield Finding("ok", "driver", f"{named}; {hardware.memory_bytes / 1e9:.0f} GB to use")
    elif compute.device == "cpu":
        yield Finding("ok", "driver", "not needed, since compute.device is cpu")
    elif cards and machine.visible_gpus():
        yield Finding("PROBLEM", "driver", f"{named}. {NO_GPU} {WAY_OUT}")
    else:
        yield Finding("note", "driver", "no GPU here, so training is timed on the CPU")

    is_halved = hardware.dtype == torch.bfloat16
    if is_halved and not has_bfloat16(hardware.is_gpu):
        slow = "bfloat16 is only emulated here, and slowly. Set compute.precision to auto."
        yield Finding("PROBLEM", "precision", slow)
    elif is_halved and hardware.is_gpu and not cudnn_takes(hardware.dtype, hardware.device):
        yield Finding("note", "precision", "bfloat16, but float32 for LSTMs in this build of torch")
    else:
        yield Finding("ok", "precision", f"{hardware.describe()['precision']}, for training")


def check_locks(folder: Path) -> Finding:
    """Locks keep two jobs out of one folder, when one has outlived its Snakemake."""
    try:
        file = tempfile.NamedTemporaryFile(dir=folder, prefix=".")  # noqa: SIM115
    except OSError as error:
        cause = f"{folder} cannot be written ({error.strerror}). Work elsewhere, with --directory."
        return Finding("PROBLEM", "locks", cause)
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            advice = "Before you start Snakemake again, cancel the jobs of the last run."
            return Finding("note", "locks", f"none in {folder} ({error.strerror}). {advice}")
    return Finding("ok", "locks", f"work in {folder}")
