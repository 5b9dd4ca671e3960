"""The jobs that Snakemake would run, and whether SLURM would take them. Nothing is submitted."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.doctor import Finding
from speechsyntax.store.layout import WORKSPACE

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
        said = ran.stdout.decode(errors="replace")
        if self.targets and (unknown := re.search(r"No rule to produce (.+) \(if you", said)):
            outputs = [file for job in replace(self, targets=()).jobs("-F") for file in job.output]
            figures = sorted(file for file in outputs if file.endswith((".pdf", ".html")))
            raise UserError(
                f"This config does not make {unknown[1]}. It makes {some_of(figures, 12)}."
            )
        if ran.returncode:
            raise UserError(f"Snakemake cannot plan this run:\n{_cause_in(said)}")
        return [Job(*(line[name] for name in Job._fields)) for line in lines]

    def local_rules(self) -> set[str]:
        """Those that run on the login node. A dry run does not tell, so the rules are read."""
        files = [self.snakefile, *(WORKSPACE / "workflow" / "rules").glob("*.smk")]
        text = "\n".join(file.read_text("utf-8") for file in files)
        marked = re.findall(r"^rule (\w+):.*\n(?:\n| .*\n)*? +localrule: *True", text, re.M)
        listed = re.findall(r"^localrules:.*(?:\n +.*)*", text, re.M)
        return {*marked, *re.findall(r"\w+", " ".join(listed))}


def _cause_in(said: str) -> str:
    """Without Snakemake's greetings and usage, or the frames of a traceback."""
    said = re.sub(r"(?ms).*^(Traceback |usage: )[^\n]*\n( [^\n]*\n)*", "", said)
    return re.sub(
        r"(?m)^(Using .*profile|Assuming unrestricted|Building DAG).*\n", "", said
    ).strip()


def cluster_answers() -> bool:
    return all(map(shutil.which, ("sbatch", "sinfo"))) and not _refusal(["sinfo"])


def check_requests(jobs: Sequence[Job], local: Collection[str], profile: Path) -> Iterator[Finding]:
    """A finding for each different request."""
    asking: dict[tuple[str, ...], set[str]] = {}
    for job in sorted(jobs, key=lambda job: job.rule):
        if job.output and job.rule not in local:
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
