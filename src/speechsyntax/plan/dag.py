"""The plan, in the terms that the rules ask in."""

import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

from speechsyntax.io.files import read_json, write_json
from speechsyntax.plan.results import plan_results
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.loading import load_config
from speechsyntax.store.layout import DONE, STORE, TRAINING_STAGES, recipe_path
from speechsyntax.store.publish import (
    clear_away,
    is_published,
    published_paths,
)
from speechsyntax.store.remaking import supersede
from speechsyntax.store.steps import FIXES, with_upstream

CLOCK = Path(".snakemake/speechsyntax-clock")


class SubmittedDag:
    """On a compute node: the recipes stand in for the config, and no corpus is listed again."""

    def __init__(self) -> None:
        self.results: dict[str, Any] = {}

    def _recipe(self, stage: str, name: str) -> dict[str, Any]:
        return read_json(recipe_path(STORE / stage / name))

    def needs(self, stage: str, name: str) -> list[str]:
        needs = self._recipe(stage, name)["record"]["needs"].values()
        return [f"{folder}/{DONE}" for folders in needs for folder in folders]

    def threads(self, stage: str, name: str) -> int:
        return self._recipe(stage, name)["compute"]["threads"]

    def targets(self) -> list[str]:
        return []


class Dag:
    def __init__(self, raw: Mapping[str, Any], files: Sequence[str]) -> None:
        try:
            self.config = load_config(raw, files)
            self.results = {step.stage: step for step in plan_results(self.config)}
        except UserError as error:
            print(error, file=sys.stderr)
            sys.exit(1)
        self.steps = with_upstream(self.results.values())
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
            if step.done.exists() and all(map(os.path.exists, self.trainings_behind(stage)))
        ]

    def trainings_behind(self, stage: str) -> list[str]:
        """Snakemake misses a removed folder only if a job that has to run asks for it."""
        upstream = with_upstream([self.results[stage]]).values()
        return sorted(str(step.done) for step in upstream if step.stage in TRAINING_STAGES)

    def needs(self, stage: str, name: str) -> list[str]:
        step = self.steps[STORE / stage / name]
        needed = [need for needs in step.needs.values() for need in needs]
        # A split is only an index. Whoever reads through it needs its shards to be there.
        needed += [
            shard for split in step.needs.get("split", []) for shard in split.needs["shards"]
        ]
        return sorted({str(need.done) for need in needed})

    def threads(self, stage: str, name: str) -> int:
        return self.config.compute.threads

    def targets(self) -> list[str]:
        return [str(published_paths(stage)[0]) for stage in self.results]

    def refuse(self, stage: str) -> NoReturn:
        study = "gan" if self.config.apc else "apc"
        sys.exit(f"{published_paths(stage)[0]} needs the {study} study, which the config has off.")

    def published_before(self, stage: str) -> list[str]:
        """Asking for a figure also brings the tables behind it, and the corpora's accounting."""
        upstream = with_upstream([self.results[stage]])
        if "accuracy" in self.results and self.results["accuracy"].folder in upstream:
            upstream |= with_upstream([self.results["corpora_table"]])
        others = [s for s, step in self.results.items() if s != stage and step.folder in upstream]
        return [str(published_paths(other)[0]) for other in others]

    def start(self, outputs: Iterable[str], remade: set[Path]) -> None:
        """Before the first job: fix the jobs' recipes, and move other results out of the way."""
        folders = {Path(output).parent for output in outputs}
        supersede(remade & folders)
        for folder in folders:
            if step := self.steps.get(folder):
                recipe = {
                    "record": step.record(),
                    "compute": asdict(self.config.compute),
                    "files": step.inputs.files if step.inputs else {},
                    "fixes": FIXES,
                    "files_key": step.inputs and step.inputs.key,
                }
                write_json(recipe_path(step.folder), recipe)
        clear_away([self.results[stage].folder for stage in self.made()])
