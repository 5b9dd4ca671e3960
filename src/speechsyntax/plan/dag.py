"""The plan, in the terms that the rules ask in."""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from speechsyntax.config.errors import UserError
from speechsyntax.config.loading import with_empty_sections
from speechsyntax.plan.config import load_config
from speechsyntax.plan.graph import Graph
from speechsyntax.plan.results import plan_results
from speechsyntax.store.publish import clear_away, is_published, published_paths
from speechsyntax.store.recipes import write_recipe
from speechsyntax.store.remaking import supersede, with_downstream
from speechsyntax.store.stage import Result, Training, stages_of
from speechsyntax.store.steps import with_upstream

CLOCK = Path(".snakemake/speechsyntax-clock")


class Dag:
    def __init__(self, raw: Mapping[str, Any], files: Sequence[str], given: Any) -> None:
        """`given` is what Snakemake keeps of --configfile and --config."""
        try:
            raw = with_empty_sections(raw, given.configfiles, given.config)
            self.config = load_config(raw, files)
            self.results = {step.stage: step for step in plan_results(self.config)}
        except UserError as error:
            print(error, file=sys.stderr)
            sys.exit(1)
        self.steps = with_upstream(self.results.values())
        self.graph = Graph(self.steps)
        self.current = {s for s in self.made() if is_published(self.results[s].folder)}
        # Snakemake takes an existing figure1.pdf as done, whatever made it. An outdated name is
        # therefore given an input that is always newer, in Snakemake's own scratch folder.
        CLOCK.parent.mkdir(exist_ok=True)
        CLOCK.write_text(str(time.time_ns()))

    def made(self) -> list[str]:
        """The result stages that are finished, as are the trainings behind them."""
        return [
            stage
            for stage, step in self.results.items()
            if step.done.exists() and not self._unfinished_trainings(stage)
        ]

    def removed_trainings(self, stage: str) -> list[str]:
        """Snakemake overlooks a removed folder that lies behind a finished one."""
        trainings = self._unfinished_trainings(stage)
        following = with_downstream(trainings, self.graph.planned_needs)
        is_overlooked = any(self.steps[folder].done.exists() for folder in following)
        return [str(self.steps[folder].done) for folder in trainings if is_overlooked]

    def _unfinished_trainings(self, stage: str) -> list[Path]:
        return sorted(
            folder
            for folder, step in with_upstream([self.results[stage]]).items()
            if isinstance(step.spec, Training) and not step.done.exists()
        )

    def targets(self) -> list[str]:
        unasked = [s for s in self.results if not stages_of(Result)[s].only_when_asked]
        return [str(published_paths(stage)[0]) for stage in unasked]

    def refuse(self, stage: str) -> NoReturn:
        file, required = published_paths(stage)[0], stages_of(Result)[stage].requires
        sys.exit(f"{file} needs {required}, which this config does not have.")

    def published_before(self, stage: str) -> list[str]:
        """Asking for a figure also brings the tables behind it, and what those bring."""
        upstream = with_upstream([self.results[stage]])
        behind = [step for step in self.results.values() if step.folder in upstream]
        brought = {name for step in behind for name in (step.stage, *step.spec.brings)} - {stage}
        return [str(published_paths(other)[0]) for other in self.results if other in brought]

    def start(
        self, outputs: Iterable[str], remade: set[Path], riders: Mapping[Path, Sequence[Path]]
    ) -> None:
        """Before the first job: fix the jobs' recipes, and move other results out of the way."""
        folders = {Path(output).parent for output in outputs} & self.steps.keys()
        folders |= {rider for folder in folders for rider in riders.get(folder, ())}
        supersede(remade & folders)
        for folder in folders:
            write_recipe(self.steps[folder], self.config.compute, riders.get(folder, ()))
        clear_away([self.results[stage].folder for stage in self.made()])
