# What the rules are written with. docs/architecture.md says why Snakemake alone would not do.
#
# A job makes one folder, results/store/<rule>/<label>-<key>. The key stands for all that went into
# it, so a job runs when its folder is unfinished, and never because of a date.

import shlex
import sys
from functools import cache
from pathlib import Path

from speechsyntax.io import machine
from speechsyntax.plan.graph import submitted_threads
from speechsyntax.plan.work import Work
from speechsyntax.report.stages import NAMING_PEOPLE
from speechsyntax.store.layout import DONE, LOG, STORE, WORKSPACE
from speechsyntax.store.publish import published_paths
from speechsyntax.store.stage import STAGES

shell.prefix("set -euo pipefail; PYTHON=%s; " % shlex.quote(sys.executable))
# Calls `make` of the stage that has the rule's name.
MAKE = 'exec "$PYTHON" -P -m speechsyntax.plan.run make {log:q} {threads}'
ENVIRONMENT = str(WORKSPACE / "envs" / "environment.yaml")
CATEGORIES = {".pdf": "Figures", ".csv": "Tables", "": "GAN outputs"}
# Snakemake does not tell a Snakefile that it is only making a report of what is there.
OPTIONS = {word.partition("=")[0] for word in sys.argv}
ONLY_REPORTS = bool(OPTIONS & {"--report", "--reporter"}) and "--report-after-run" not in OPTIONS
if ONLY_REPORTS and not dag.current:
    sys.exit("--report: results/ holds nothing made with these settings. Run them first.")

# The scheduler counts only the resources that it knows from the start. `onstart` sets the limit.
workflow.register_resource("local_gpus", 1_000_000)


wildcard_constraints:
    name="[^/]+",


def made_by(*rules, behind=None):
    """Input: the folders of these rules that a job needs. A split is only an index, so whoever
    reads through one also needs the features `behind` it."""

    def inputs(wildcards):
        folder = graph.folder_named(wildcards.name)
        needs = work().inputs if dag else graph.made_by
        needed = [need / DONE for need in needs(folder, rules, behind)]
        if not dag or folder in work().affected:
            return list(map(str, needed))
        # Only where a date would cause a rerun: Snakemake can overlook unfinished jobs that lie
        # behind an ancient input.
        return [ancient(str(need)) if is_newer(need, folder) else str(need) for need in needed]

    return inputs


def is_newer(need, folder):
    if not (need.exists() and (folder / DONE).exists()):
        return False
    outputs = [folder / name for name in (DONE, *STAGES[folder.parent.name].writes)]
    dated = [*outputs, *(output / ".snakemake_timestamp" for output in outputs)]
    return any(need.stat().st_mtime > path.stat().st_mtime for path in dated if path.exists())


def stored(rule, *files):
    """Output: these files in the job's folder, and the record that marks it as finished."""
    return as_outputs(STORE / rule / "{name}" / file for file in (*files, DONE))


def as_outputs(paths):
    return [str(path) if path.suffix else directory(str(path)) for path in paths]


def log_of(rule):
    return str(STORE / rule / "{name}" / LOG)


def wanted_threads(wildcards):
    if not dag:
        return submitted_threads(graph.folder_named(wildcards.name))
    wanted = dag.config.compute.threads
    return min(wanted, machine.usable_cores()) if workflow.local_exec else wanted


def if_outdated(stage, inputs):
    return lambda wildcards: inputs if stage in work().to_publish else ancient(inputs)


def reported(stage):
    """A result's fixed names, marked for --report unless private, missing or of other settings."""
    *files, provenance = as_outputs(published_paths(stage))
    if STAGES[stage].is_private or (ONLY_REPORTS and stage not in dag.current):
        return [*files, provenance]
    return [*map(in_report, files), provenance]


def in_report(file):
    if Path(file).name in NAMING_PEOPLE:
        return file
    return report(
        file, category=CATEGORIES.get(Path(file).suffix, "Report"), patterns=["{example}.wav"]
    )


@cache
def work():
    """Only for input functions and hooks: the options are not known while the rules are read."""
    asked = workflow.dag_settings
    # Or an upgrade that rewords a rule would make Snakemake run all of its jobs again.
    asked.rerun_triggers = frozenset()
    forced = [*asked.forcerun, *(asked.targets if asked.forcetargets else ())]
    # A dry run has no executor to ask, but only a cluster's run has a number of nodes.
    given = workflow.resource_settings
    cores = 1 if given.nodes else min(given.cores or 1, machine.usable_cores())
    return Work(dag, asked.targets, forced, asked.forceall, cores)


onstart:
    display.start()
    if not workflow.touch:
        outputs = [output for job in workflow.dag.needrun_jobs() for output in job.output]
        dag.start(outputs, work().remade, work().riders)
    if workflow.local_exec:
        # More jobs than cores would only thrash, and each GPU takes one job at a time.
        workflow.register_resource("_cores", min(workflow.cores, machine.usable_cores()))
        if dag.config.compute.device != "cpu" and machine.visible_gpus():
            workflow.register_resource("local_gpus", len(machine.visible_gpus()))
