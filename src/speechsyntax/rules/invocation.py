"""One call of Snakemake: its plan, and the two inputs that decide whether a job runs."""

import os
import sys
import time
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from speechsyntax.config.errors import UserError
from speechsyntax.config.loading import with_empty_sections
from speechsyntax.display import PURPOSES
from speechsyntax.io import machine
from speechsyntax.plan.config import load_config
from speechsyntax.plan.studies import Plan
from speechsyntax.store.finished import Finished

SCRATCH = Path(".snakemake/speechsyntax")
CLOCK = SCRATCH / "clock"
# It never exists, so Snakemake takes the job's output for a source file. No trigger can touch that.
NO_JOB = str(SCRATCH / "this job is finished")


def clock(output: Path, is_current: bool = False) -> str:
    """An input that is newer than the output, so that the job runs, unless that is current."""
    if is_current:
        return ancient(str(CLOCK))
    before = CLOCK.stat().st_mtime - 2
    if os.path.lexists(output) and output.lstat().st_mtime > before:  # another machine's time
        os.utime(output, (before, before), follow_symlinks=False)
    return str(CLOCK)


class Invocation:
    def __init__(self, workflow: Any) -> None:
        self.workflow, self._users_rules = workflow, list(workflow.rules)
        self.rules: list[Any] = []  # the package's, once they are read
        # A job on a compute node follows its recipe, and lists no corpus.
        self.is_planned: bool = workflow.is_main_process
        if not self.is_planned:
            return
        try:
            given = workflow.config_settings
            raw = with_empty_sections(workflow.config, given.configfiles, given.config)
            self.plan = Plan(load_config(raw, workflow.configfiles))
        except UserError as error:
            sys.exit(str(error))
        # Or the SLURM plugin never sees a job on a hidden partition end, and waits for ever.
        os.environ.setdefault("SQUEUE_ALL", "1")
        SCRATCH.mkdir(parents=True, exist_ok=True)
        CLOCK.write_text(str(time.time_ns()))

    def like(self, rule: str, **usual: int) -> dict[str, Any]:
        """The usual resources, and over them any that the profile sets for that rule."""
        by_rule = self.workflow.resource_settings.overwrite_resources
        granted = {name: _as_in_a_rule(value) for name, value in by_rule.get(rule, {}).items()}
        # A profile that sets all the trainings and scorings has had its say on GPUs: `gpus: 0`.
        if "gres" in granted or {rule, "train_apc", "train_gan", "score_apc"} <= by_rule.keys():
            usual.pop("gpu", None)
        if any(name.startswith("mem") for name in granted):  # it has several spellings
            usual.pop("mem_mb", None)
        return usual | granted

    def rules_are_read(self) -> None:
        self.rules = [rule for rule in self.workflow.rules if rule not in self._users_rules]
        PURPOSES.update({rule.name: rule.docstring for rule in self.rules if rule.docstring})
        for rule in self.rules:
            rule.resources["machine_cores"] = lambda wildcards, threads: threads

    # The rest is only for input functions: the options are not known while the rules are read.

    @property
    def is_local(self) -> bool:
        """A dry run has no executor to ask, but a cluster's has a number of nodes."""
        if self.workflow.output_settings.dryrun:
            return not self.workflow.resource_settings.nodes
        return bool(self.workflow.local_exec)

    @cached_property
    def finished(self) -> Finished:
        """Every job of ours asks this first, so it is also the time to set the machine's limits."""
        if self.is_local:
            self._share_the_machine()
        options = self.workflow.dag_settings
        typed = [*options.forcerun, *(options.targets if options.forcetargets else ())]
        forced = {os.path.relpath(rule_or_file) for rule_or_file in typed}
        return Finished(lambda step: options.forceall or bool({step.rule, str(step.done)} & forced))

    def _share_the_machine(self) -> None:
        """More jobs than cores would only thrash, and each GPU takes one job at a time."""
        self.workflow.register_resource("machine_cores", machine.usable_cores())
        gpus = machine.visible_gpus() if self.plan.config.compute.device != "cpu" else []
        if gpus and "gpu" not in self.workflow.global_resources:
            self.workflow.register_resource("gpu", len(gpus))


def _as_in_a_rule(resource: Any) -> Any:
    """A profile's value may be an expression, such as `4000 * attempt`."""
    if resource.is_evaluable():
        return lambda wildcards, **of_job: resource.evaluate(wildcards, **of_job).value
    return resource.value
