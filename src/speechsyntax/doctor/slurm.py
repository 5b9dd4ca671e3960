"""Whether SLURM would take the jobs that the profile asks for. Nothing is submitted."""

import shlex
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from yte import process_yaml
from yte.exceptions import YteError

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.doctor.findings import Finding
from speechsyntax.store.stage import STAGES

FLAGS = {
    "slurm_account": "--account",
    "slurm_partition": "--partition",
    "runtime": "--time",
    "mem_mb": "--mem",
    "mem_mb_per_cpu": "--mem-per-cpu",
    "gres": "--gres",
    "constraint": "--constraint",
    "qos": "--qos",
    "clusters": "--clusters",
}
NUMBERS = ("runtime", "mem_mb", "mem_mb_per_cpu", "gpu")
PATIENCE_SECONDS = 10
Resources = Mapping[str, Any]


def check_requests(profile: Path, stages: Iterable[str], threads: int) -> Iterator[Finding]:
    """A finding for each different request."""
    if not all(map(shutil.which, ("sbatch", "sinfo"))) or _refusal(["sinfo"]):
        yield Finding("note", "SLURM", "no cluster answers here, so the profile is not checked")
        return
    settings = read_profile(profile / "config.yaml")
    asking: dict[tuple[str, ...], list[str]] = {}
    by_stage = {stage: resources_of(stage, settings) for stage in sorted(stages)}
    if left_out := sorted({name for own in by_stage.values() for name in unchecked(own)}):
        yield Finding("note", "SLURM", f"not checked, in some requests: {some_of(left_out)}")
    for stage, resources in by_stage.items():
        cpus = threads if STAGES[stage].gpu else 1
        flags = (*flags_for(resources), f"--cpus-per-task={cpus}")
        asking.setdefault(flags, []).append(stage)
    for flags, own in asking.items():
        request = f"{shlex.join(flags)}, for {some_of(own, 2)}"
        if cause := _refusal(["sbatch", "--test-only", *flags, "--wrap=true"]):
            advice = f"Edit {profile / 'config.yaml'}, or compute.threads."
            yield Finding("PROBLEM", "SLURM", f"refuses {request}: {cause}. {advice}")
        else:
            yield Finding("ok", "SLURM", f"takes {request}")


def _refusal(command: list[str]) -> str | None:
    try:
        reply = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return f"no answer in {PATIENCE_SECONDS} s"
    return (
        ("; ".join(reply.stderr.strip().splitlines()) or "no reason") if reply.returncode else None
    )


def resources_of(stage: str, profile: Mapping[str, Any]) -> Resources:
    """As workflow/rules/resources.smk grants them."""
    found = _as_mapping(profile.get("default-resources"))
    by_rule = _as_mapping(profile.get("set-resources"))
    for rule in (STAGES[stage].resources_like, stage):
        found |= _as_mapping(by_rule.get(rule or ""))
        found |= {k.partition(":")[2]: v for k, v in by_rule.items() if k.startswith(f"{rule}:")}
    # A profile's strings are Python, so a name has quotes of its own.
    return {name: _unquoted(value) for name, value in found.items()}


def _as_mapping(section: Mapping[str, Any] | list[str] | None) -> dict[str, Any]:
    """A profile may also list them as on the command line: `name=value`, or `rule:name=value`."""
    if isinstance(section, list):
        return dict(str(entry).partition("=")[::2] for entry in section)
    return dict(section or {})


def unchecked(resources: Resources) -> list[str]:
    """Those that only Snakemake can work out, such as `12h` or `4000 * attempt`, or knows."""
    return [
        name
        for name, value in resources.items()
        if name not in (*FLAGS, "gpu", "gpu_model", "slurm_extra")
        or (name in NUMBERS and not str(value).isdigit())
    ]


def flags_for(resources: Resources) -> list[str]:
    known = {name: value for name, value in resources.items() if name not in unchecked(resources)}
    flags = [f"{flag}={known[name]}" for name, flag in FLAGS.items() if known.get(name)]
    if model := known.get("gpu_model"):
        flags.append(f"--gpus={model}:{known.get('gpu', 1)}")
    elif int(known.get("gpu", 0)):
        flags.append(f"--gpus={known['gpu']}")
    return [*flags, *shlex.split(known.get("slurm_extra", ""))]


def _unquoted(value: Any) -> Any:
    is_quoted = isinstance(value, str) and value[:1] in ("'", '"') and value[0] == value[-1]
    return value[1:-1] if is_quoted else value


def read_profile(file: Path) -> dict[str, Any]:
    try:
        return process_yaml(file.read_text("utf-8-sig"), require_use_yte=True) or {}
    except (yaml.YAMLError, YteError) as error:
        raise UserError(f"{file}: is not a profile that Snakemake could read: {error}") from error
