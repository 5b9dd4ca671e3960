"""The jobs that Snakemake would run, and whether SLURM would take them. Nothing is submitted."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.doctor import Finding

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
PATIENCE_SECONDS = 10
NO_LIMIT = "100000"  # a dry run caps threads at its cores, which a run on a cluster does not


class Job(NamedTuple):
    rule: str
    output: list[str]
    threads: int
    resources: dict[str, Any]


@dataclass(frozen=True)
class DryRun:
    """Of Snakemake, in the working folder."""

    snakefile: Path
    configfiles: Sequence[Path] = ()
    targets: Sequence[Path] = ()

    def jobs(self, *options: str | Path) -> list[Job]:
        with tempfile.NamedTemporaryFile("r") as file:
            command = [sys.executable, "-P", "-m", "snakemake", *self.targets, *options]
            command += ["--dry-run", "--snakefile", self.snakefile, "--cores", NO_LIMIT]
            command += ["--logger", "speechsyntax", "--logger-speechsyntax-jobs", file.name]
            if self.configfiles:
                command += ["--configfile", *self.configfiles]
            ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            lines = [json.loads(line) for line in file]
        if not ran.returncode:
            return [Job(**line) for line in lines]
        if self.targets:
            made = [file for job in replace(self, targets=()).jobs("-F") for file in job.output]
            figures = sorted(file for file in made if file.endswith((".pdf", ".html")))
            if unknown := [target for target in self.targets if str(target) not in made]:
                raise UserError(
                    f"This config does not make {unknown[0]}. It makes {some_of(figures, 12)}."
                )
        last_lines = "\n".join(ran.stdout.decode(errors="replace").strip().splitlines()[-4:])
        raise UserError(f"Snakemake cannot plan this run:\n{last_lines}")


def cluster_answers() -> bool:
    return all(map(shutil.which, ("sbatch", "sinfo"))) and not _refusal(["sinfo"])


def check_requests(jobs: Sequence[Job], profile: Path) -> Iterator[Finding]:
    """A finding for each different request."""
    asking: dict[tuple[str, ...], set[str]] = {}
    for job in sorted(jobs, key=lambda job: job.rule):
        if job.output:
            asking.setdefault(tuple(flags_for(job)), set()).add(job.rule)
    for flags, rules in asking.items():
        request = f"{shlex.join(flags)}, for {some_of(sorted(rules), 2)}"
        if cause := _refusal(["sbatch", "--test-only", *flags, "--wrap=true"]):
            advice = f"Edit {profile / 'config.yaml'}, or compute.threads."
            yield Finding("PROBLEM", "SLURM", f"refuses {request}: {cause}. {advice}")
        else:
            yield Finding("ok", "SLURM", f"takes {request}")


def flags_for(job: Job) -> list[str]:
    """As Snakemake's SLURM plugin gives them. What depends on an unmade input is left out."""
    known = {name: value for name, value in job.resources.items() if value and value != "<TBD>"}
    if "mem_mb_per_cpu" in known:
        known.pop("mem_mb", None)
    flags = [f"{flag}={known[name]}" for name, flag in FLAGS.items() if name in known]
    if model := known.get("gpu_model"):
        flags.append(f"--gpus={model}:{known.get('gpu', 1)}")
    elif "gpu" in known:
        flags.append(f"--gpus={known['gpu']}")
    if (cpus := known.get("cpus_per_task", job.threads)) > 0:
        flags.append(f"--cpus-per-task={cpus}")
    return [*flags, *shlex.split(known.get("slurm_extra", ""))]


def _refusal(command: list[str]) -> str | None:
    try:
        reply = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return f"no answer in {PATIENCE_SECONDS} s"
    return (
        ("; ".join(reply.stderr.strip().splitlines()) or "no reason") if reply.returncode else None
    )
