"""All the checks in order, and those of this machine: its locks, torch, driver and precision."""

import fcntl
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute, Config
from speechsyntax.doctor import Finding
from speechsyntax.doctor.corpus_sizes import check_hours
from speechsyntax.doctor.jobs import DryRun, check_requests, cluster_answers
from speechsyntax.io import machine
from speechsyntax.plan.studies import Plan
from speechsyntax.store.layout import RESULTS, STORE
from speechsyntax.store.steps import Step, with_upstream

WAY_OUT = "See 'What can go wrong' in docs/cluster.md."


def checkup(config: Config, run: DryRun, profile: Path, seconds: float) -> Iterator[Finding]:
    """`seconds` are for the steps of all trainings together."""
    folder = next(path for path in (STORE, RESULTS, Path()) if path.is_dir()).resolve()
    yield (locks := check_locks(folder))
    if locks.verdict == "PROBLEM":  # Snakemake writes even in a dry run
        return
    if cluster_answers():
        jobs = run.jobs("--profile", profile)
        yield from check_requests(jobs, profile)
    else:
        jobs = run.jobs()
        yield Finding("note", "SLURM", "no cluster answers here, so the profile is not checked")
    plan, outputs = Plan(config), {Path(file) for job in jobs for file in job.output}
    steps = [step for step in plan.steps.values() if step.done in outputs]
    yield from check_corpora(plan, steps)
    yield (of_torch := check_torch())
    if of_torch.verdict == "PROBLEM":
        return

    from speechsyntax.doctor.costs import check_costs  # it needs torch

    compute = replace(config.compute, threads=min(config.compute.threads, machine.usable_cores()))
    of_hardware = list(check_hardware(compute))
    yield from of_hardware
    if any(finding.verdict == "PROBLEM" for finding in of_hardware):
        compute = replace(compute, device="cpu")  # the models' sizes are still wanted
    yield from check_costs(steps, compute, seconds, folder)


def check_corpora(plan: Plan, steps: list[Step]) -> Iterator[Finding]:
    """Those that the steps still to be made depend on."""
    used = with_upstream(steps)
    splits = plan.manifests["corpora"].facts.splits if "corpora" in plan.manifests else {}
    for name, corpus in plan.config.corpora.items():
        if splits.get(name) in used:
            yield from check_hours(corpus, used[splits[name]])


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
