"""What one call of Snakemake must do beyond making the folders that are missing."""

import os
from collections.abc import Collection
from pathlib import Path

from speechsyntax.plan.dag import Dag
from speechsyntax.store.publish import is_present, published_paths
from speechsyntax.store.remaking import with_downstream
from speechsyntax.store.stage import Result, Training, stages_of


class Work:
    """`targets` and `forced` hold rules' names and files' paths, as they were typed."""

    def __init__(
        self, dag: Dag, targets: Collection[str], forced: Collection[str], forces_all: bool
    ) -> None:
        # A training that is not there may have been removed in order to repeat it.
        self.remade = {
            folder
            for folder, step in dag.steps.items()
            if forces_all
            or _is_among(forced, step.stage, [step.done, *(folder / f for f in step.spec.writes)])
            or (isinstance(step.spec, Training) and not step.done.exists())
        }
        self.affected = with_downstream(self.remade, dag.graph.planned_needs)
        self.to_publish = {
            stage
            for stage, step in dag.results.items()
            if stage not in dag.current or step.folder in self.affected
        }

        # With no job to run, Snakemake calls no hook, and other settings' files would stay.
        asked = [
            stage
            for stage, step in dag.results.items()
            if (set(targets) <= {"all"} and not step.spec.only_when_asked)
            or _is_among(targets, f"publish_{stage}", published_paths(stage))
        ]
        has_strays = any(map(is_present, stages_of(Result).keys() - dag.current))
        if has_strays and self.to_publish.isdisjoint(asked):
            self.to_publish.update(asked[-1:])


def _is_among(typed: Collection[str], rule: str, files: Collection[Path]) -> bool:
    return rule in typed or any(Path(os.path.relpath(entry)) in files for entry in typed)
