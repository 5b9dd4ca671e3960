# What all rules share.
#
# A rule makes one keyed folder, results/store/<rule>/<name>. The key stands for all that went into
# it, so a job runs when its folder is unfinished, and never because of a date.

import shlex
import sys
from functools import cache
from pathlib import Path

from speechsyntax.io import machine
from speechsyntax.plan.dag import CLOCK
from speechsyntax.store.layout import DONE, STORE
from speechsyntax.store.publish import PUBLISHED, published_paths
from speechsyntax.plan.work import Work

# Snakemake does not tell a Snakefile that it is only making a report of what is there.
OPTIONS = {word.partition("=")[0] for word in sys.argv}
ONLY_REPORTS = bool(OPTIONS & {"--report", "--reporter"}) and "--report-after-run" not in OPTIONS
if ONLY_REPORTS and not dag.current:
    sys.exit("--report: results/ holds nothing made with these settings. Run them first.")

# Set here and not in the commands, since Snakemake reruns a job whose command has changed.
shell.prefix(
    "set -euo pipefail; PYTHON=%s; SCRIPTS=%s; "
    % (shlex.quote(sys.executable), shlex.quote(str(WORKSPACE / "workflow" / "scripts")))
)
CATEGORIES = {".html": "Report", ".pdf": "Figures", ".csv": "Tables", "": "GAN outputs"}
ENVIRONMENT = str(WORKSPACE / "envs" / "environment.yaml")


# The scheduler counts only the resources that it knows from the start. `onstart` sets the limit.
workflow.register_resource("local_gpus", 1_000_000)


wildcard_constraints:
    name="[^/]+",


@cache
def work():
    """Only for input functions and hooks: the options are not known while the rules are read."""
    asked = workflow.dag_settings
    forced = [*asked.forcerun, *(asked.targets if asked.forcetargets else ())]
    return Work(dag, asked.targets, forced, asked.forceall)


def done(stage):
    return str(STORE / stage / "{name}" / DONE)


def log_of(stage):
    return str(STORE / stage / "{name}" / "log.txt")


def script_of(stage):
    return 'exec "$PYTHON" -P "$SCRIPTS/%s.py" {output:q} {log:q} {threads}' % stage


def needs(stage):
    def inputs(wildcards):
        # Only where a date would cause a rerun: Snakemake can overlook unfinished jobs that lie
        # behind an ancient input.
        output = STORE / stage / wildcards.name / DONE
        needed = dag.needs(stage, wildcards.name)
        if workflow.is_main_process and output.parent in work().affected:
            return needed
        return [ancient(need) if is_newer(Path(need), output) else need for need in needed]

    return inputs


def is_newer(path, other):
    return path.exists() and other.exists() and path.stat().st_mtime > other.stat().st_mtime


def if_outdated(stage, inputs):
    return lambda wildcards: inputs if stage in work().to_publish else ancient(inputs)


def threads_of(stage):
    def threads(wildcards):
        wanted = dag.threads(stage, wildcards.name)
        return min(wanted, machine.usable_cores()) if workflow.local_exec else wanted

    return threads


def outputs_of(stage):
    return [str(path) if path.suffix else directory(str(path)) for path in published_paths(stage)]


def reported(stage):
    """The outputs, marked for --report unless they are missing or of other settings."""
    *files, provenance = outputs_of(stage)
    if ONLY_REPORTS and stage not in dag.current:
        return [*files, provenance]
    return [*map(in_report, files), provenance]


def in_report(file):
    return report(file, category=CATEGORIES[Path(file).suffix], patterns=["{example}.wav"])


onstart:
    if not workflow.touch:
        outputs = [output for job in workflow.dag.needrun_jobs() for output in job.output]
        dag.start(outputs, work().remade)
    if workflow.local_exec:
        # More jobs than cores would only thrash, and each GPU takes one job at a time.
        workflow.register_resource("_cores", min(workflow.cores, machine.usable_cores()))
        if dag.config.compute.device != "cpu" and machine.visible_gpus():
            workflow.register_resource("local_gpus", len(machine.visible_gpus()))
