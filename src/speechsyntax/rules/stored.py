"""The inputs, params and command of a stored rule, whose wildcard `name` is a step's."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from speechsyntax.io import machine
from speechsyntax.io.files import read_json
from speechsyntax.plan.migration import FIXES
from speechsyntax.rules.invocation import NO_JOB, Invocation, clock
from speechsyntax.store.layout import DONE, RECIPES, SCRIPTS, STORE, note_on
from speechsyntax.store.recipes import stored_record, write_recipe

MOST_SHARED_THREADS = 8


def python(command: str, *options: str) -> str:
    """`command` is a file of workflow/scripts/ and its arguments. Snakemake's Python runs it."""
    start = shlex.join(["exec", sys.executable, "-P", *options, f"{SCRIPTS}/"])
    return start.replace("{", "{{").replace("}", "}}") + command


def python_on_gpu(command: str) -> str:
    return python(command, "-m", "speechsyntax.store.on_gpu")


class StoredRules:
    def __init__(self, run: Invocation) -> None:
        self.run = run
        self.steps = {step.name: step for step in run.plan.steps.values()} if run.is_planned else {}

    def unless_finished(self, wildcards: Any) -> str | list[str]:
        if not self.run.is_planned:
            return []
        if not (step := self.steps.get(wildcards.name)):
            return NO_JOB
        if not self.run.finished(step):
            return clock(step.done) if step.done.exists() else []
        is_target = str(step.done) in self.run.workflow.dag_settings.targets  # so it needs a job
        return clock(step.done, is_current=True) if is_target else NO_JOB

    def need(self, name: str, behind: str | None = None) -> Callable[[Any], list[str]]:
        """The steps that a job needs under this name. With `behind`, what those need under that."""

        def inputs(wildcards: Any) -> list[str]:
            if self.run.is_planned and wildcards.name not in self.steps:
                return []
            folders = self._needs(self._folder(wildcards), name)
            if behind:
                folders = [further for folder in folders for further in self._needs(folder, behind)]
            return [str(folder / DONE) for folder in folders]

        return inputs

    def any_needs(self, rule: str, *names: str) -> bool:
        """Whether any of a rule's steps needs one of these. A compute node has no plan to tell."""
        steps = [step for step in self.steps.values() if step.rule == rule]
        return not self.run.is_planned or any(s.needs[name] for s in steps for name in names)

    def recipe(self, wildcards: Any) -> str:
        """A file of the job's settings, so that a queued job keeps them if the config is edited."""
        if self.run.is_planned and not self.run.workflow.output_settings.dryrun:
            write_recipe(self.steps[wildcards.name], self.run.plan.config.compute, max(FIXES))
        return str(note_on(self._folder(wildcards), RECIPES))

    def compute_threads(self, wildcards: Any) -> int:
        if not self.run.is_planned:
            return read_json(Path(self.recipe(wildcards)))["compute"]["threads"]
        wanted = self.run.plan.config.compute.threads
        return min(wanted, machine.usable_cores()) if self.run.is_local else wanted

    def half_the_cores(self, wildcards: Any) -> int:
        """For a long job that trains nothing. With all cores, it would wait for any other job."""
        threads = self.compute_threads(wildcards)
        if not (self.run.is_planned and self.run.is_local):
            return threads
        cores = min(self.run.workflow.resource_settings.cores or 1, machine.usable_cores())
        return max(threads, min(cores // 2, MOST_SHARED_THREADS))

    def _folder(self, wildcards: Any) -> Path:
        if self.run.is_planned:
            return self.steps[wildcards.name].folder
        (recipe,) = RECIPES.glob(f"[!.]*-{wildcards.name}.json")
        return STORE.joinpath(*recipe.stem.split("-", 1))

    def _needs(self, folder: Path, name: str) -> list[Path]:
        if self.run.is_planned:
            return [step.folder for step in self.run.plan.steps[folder].needs.get(name, ())]
        return list(map(Path, stored_record(folder)["needs"].get(name, ())))
