# What the rules are written with.

import os
import shlex
import sys
import time
from functools import cache
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.loading import with_empty_sections
from speechsyntax.display import PURPOSES
from speechsyntax.io import machine
from speechsyntax.io.files import read_json
from speechsyntax.plan.config import load_config
from speechsyntax.plan.migration import FIXES
from speechsyntax.plan.studies import REQUIRES, Plan
from speechsyntax.store import layout
from speechsyntax.store.finished import Finished
from speechsyntax.store.manifests import manifest_path
from speechsyntax.store.recipes import stored_record, write_recipe
from speechsyntax.store.results import Outdated, made_results

PYTHON = f"exec {shlex.quote(sys.executable)} -P"
PYTHON_ON_GPU = f"{PYTHON} -m speechsyntax.store.on_gpu"
SCRIPTS = shlex.quote(str(layout.SCRIPTS))
# Two inputs that decide whether a job runs. One is always newer, so its job does. The other never
# exists, so Snakemake takes the job's output for a source file, which no trigger can touch.
CLOCK = ".snakemake/speechsyntax/clock"
NO_JOB = ".snakemake/speechsyntax/this job is finished"

plain_outputs = []
plan = None  # a job on a compute node reads no config, and lists no corpus
if workflow.is_main_process:
    try:
        given = workflow.config_settings
        raw = with_empty_sections(config, given.configfiles, given.config)
        plan = Plan(load_config(raw, workflow.configfiles))
    except UserError as error:
        sys.exit(str(error))
    steps_by_name = {step.name: step for step in plan.steps.values()}
    made = made_results()
    current_results = Outdated(plan.manifests, made, Finished()).current
    Path(CLOCK).parent.mkdir(parents=True, exist_ok=True)
    Path(CLOCK).write_text(str(time.time_ns()))


wildcard_constraints:
    name="[^/]+",


@cache
def finished():
    """Only for input functions: the options are not known while the rules are read."""
    options = workflow.dag_settings
    typed = [*options.forcerun, *(options.targets if options.forcetargets else ())]
    forced = {os.path.relpath(rule_or_file) for rule_or_file in typed}
    return Finished(lambda step: options.forceall or bool({step.rule, str(step.done)} & forced))


def unless_finished(wildcards):
    if not plan:
        return []
    step = steps_by_name.get(wildcards.name)
    if step and not finished()(step):
        return CLOCK if step.done.exists() else []
    # A file that is asked for by name must have a job.
    return ancient(CLOCK) if step and str(step.done) in workflow.dag_settings.targets else NO_JOB


def need(name, behind=None):
    """The steps that a job needs under this name. With `behind`, what those need under that."""

    def needs_of(folder, name):
        record = plan.steps[folder].record() if plan else stored_record(folder)
        return map(Path, record["needs"].get(name, ()))

    def inputs(wildcards):
        if plan and wildcards.name not in steps_by_name:
            return []
        folders = needs_of(folder_of(wildcards), name)
        if behind:
            folders = [further for folder in folders for further in needs_of(folder, behind)]
        return [str(folder / layout.DONE) for folder in folders]

    return inputs


def folder_of(wildcards):
    if plan:
        return steps_by_name[wildcards.name].folder
    (file,) = layout.RECIPES.glob(f"[!.]*-{wildcards.name}.json")
    return layout.STORE.joinpath(*file.stem.split("-", 1))


def recipe(wildcards):
    """A file of the job's settings, so that a queued job keeps them if the config is edited."""
    if plan and not workflow.output_settings.dryrun:
        write_recipe(steps_by_name[wildcards.name], plan.config.compute, max(FIXES))
    return str(layout.note_on(folder_of(wildcards), layout.RECIPES))


def compute_threads(wildcards):
    if not plan:
        return read_json(Path(recipe(wildcards)))["compute"]["threads"]
    wanted = plan.config.compute.threads
    return wanted if workflow.resource_settings.nodes else min(wanted, machine.usable_cores())


def like(rule_name, **usual):
    """The resources that the profile sets for that rule, or else the usual ones."""
    return dict(workflow.resource_settings.overwrite_resources.get(rule_name) or usual)


def manifest(name):
    def path(wildcards):
        if plan and name not in plan.manifests:
            sys.exit(f"What you asked for needs {REQUIRES[name]}, which this config does not have.")
        return str(manifest_path(name))

    return path


def listed(name, group):
    """The stored steps that a manifest lists in one of its groups, such as its scores."""

    def inputs(wildcards):
        path = Path(manifest(name)(wildcards))
        if plan:
            return [str(step.done) for step in plan.manifests[name].needs[group]]
        return [f"{folder}/{layout.DONE}" for folder in read_json(path)["needs"][group]]

    return inputs


def outputs_for(rules_by_study):
    """The outputs of those of these rules whose study is in the report."""
    return [str(file) for name in reported(rules_by_study) for file in rules_by_study[name].output]


def manifests_for(*studies):
    return [str(manifest_path(name)) for name in reported(studies)]


def reported(studies):
    return [name for name in studies if plan and name in plan.manifests["report"].facts.studies]


def shared(file):
    """It goes into `snakemake --report`, if it is there and of the present settings."""
    output = file if Path(file).suffix else directory(file)
    if not plan or Path(file) not in current_results:
        return output
    category = {".pdf": "Figures", ".csv": "Tables", "": "GAN outputs"}.get(Path(file).suffix)
    return report(output, category=category or "Report", patterns=["{example}.wav"])


def finish_rules():
    """Once the package's rules are read, and before any of the user's."""
    PURPOSES.update({rule.name: rule.docstring for rule in workflow.rules if rule.docstring})
    outputs = [
        Path(file) for rule in workflow.rules if not rule.has_wildcards() for file in rule.output
    ]
    plain_outputs.extend(file for file in outputs if file.parent != layout.PROVENANCE)
    if plan and not workflow.resource_settings.nodes:
        # More jobs than cores would only thrash, and each GPU takes one job at a time.
        workflow.register_resource("machine_cores", machine.usable_cores())
        for ours in workflow.rules:
            ours.resources["machine_cores"] = lambda wildcards, threads: threads
        if plan.config.compute.device != "cpu" and (gpus := machine.visible_gpus()):
            if "gpu" not in workflow.global_resources:
                workflow.register_resource("gpu", len(gpus))
