"""All the checks, in order, for the steps that a run still has to make."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Config
from speechsyntax.doctor import slurm, system
from speechsyntax.doctor.findings import Finding
from speechsyntax.io import machine
from speechsyntax.plan.results import plan_results
from speechsyntax.store.layout import RESULTS, STORE
from speechsyntax.store.publish import published_paths
from speechsyntax.store.stage import Stage, Training
from speechsyntax.store.steps import Step


def checkup(
    config: Config, targets: Sequence[Path], profile: Path, seconds: float
) -> Iterator[Finding]:
    """`seconds` are for the steps of all trainings together."""
    steps = unfinished_steps(config, targets)
    folder = next(path for path in (STORE, RESULTS, Path()) if path.is_dir()).resolve()
    yield system.check_locks(folder)
    if stages := {step.stage for step in steps}:
        yield from slurm.check_requests(profile, stages, config.compute.threads)
    yield (of_torch := system.check_torch())
    if of_torch.verdict == "PROBLEM":
        return

    from speechsyntax.doctor.hours import Hours
    from speechsyntax.doctor.storage import bytes_by_kind, check_space

    compute = replace(config.compute, threads=min(config.compute.threads, machine.usable_cores()))
    of_hardware = list(system.check_hardware(compute))
    yield from of_hardware
    if any(finding.verdict == "PROBLEM" for finding in of_hardware):
        compute = replace(compute, device="cpu")  # the models' sizes are still wanted
    trainings = [step for step in steps if isinstance(step.spec, Training)]
    hours = Hours(trainings, compute)
    yield from hours.findings(time.monotonic() + seconds)
    yield check_space(bytes_by_kind(steps, hours.rehearsed), folder)
    if untimed := len(trainings) - len(hours.rehearsed):
        yield Finding(
            "note", "disk", f"that leaves out the models of {untimed} untimed training(s)"
        )


def unfinished_steps(config: Config, targets: Sequence[Path]) -> list[Step[Stage]]:
    results = plan_results(config)
    by_file = {path: step for step in results for path in published_paths(step.stage)[:-1]}
    if unknown := [target for target in targets if target not in by_file]:
        figures = [path for path in by_file if path.suffix in (".pdf", ".html")]
        raise UserError(f"This config does not make {unknown[0]}. It makes {some_of(figures, 12)}.")
    by_default = [step for step in results if not step.spec.only_when_asked]
    waiting: list[Step[Stage]] = [*([by_file[target] for target in targets] or by_default)]
    found = {}
    while waiting:
        step = waiting.pop()
        if step.folder not in found and not step.done.exists():
            found[step.folder] = step
            waiting += step.all_needs
    return list(found.values())
