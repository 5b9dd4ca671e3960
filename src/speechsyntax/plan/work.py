"""What one call of Snakemake must do beyond making the folders that are missing."""

import os
from collections.abc import Collection
from pathlib import Path

from speechsyntax.plan.bundles import bundles
from speechsyntax.plan.dag import Dag
from speechsyntax.store.publish import is_present, published_paths
from speechsyntax.store.remaking import with_downstream
from speechsyntax.store.stage import Result, Training, stages_of


class Work:
    """`targets` and `forced` hold rules' names and files' paths, as they were typed.

    `cores` is how many jobs can run at once on this machine.
    """

    def __init__(
        self,
        dag: Dag,
        targets: Collection[str],
        forced: Collection[str],
        forces_all: bool,
        cores: int,
    ) -> None:
        self._graph = dag.graph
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

        named = {parent for entry in (*targets, *forced) for parent in _as_path(entry).parents}
        self.riders = bundles(dag.steps, named, cores)
        self.carriers = {own: carrier for carrier, riders in self.riders.items() for own in riders}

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

    def inputs(self, folder: Path, stages: Collection[str], behind: str | None) -> list[Path]:
        """As `Graph.made_by`, for a job with its riders, and with carriers in place of theirs."""
        made = [*self.riders.get(folder, ()), folder]
        needs = {need for own in made for need in self._graph.made_by(own, stages, behind)}
        return sorted({self.carriers.get(need, need) for need in needs})


def _is_among(typed: Collection[str], rule: str, files: Collection[Path]) -> bool:
    return rule in typed or any(_as_path(entry) in files for entry in typed)


def _as_path(typed: str) -> Path:
    return Path(os.path.relpath(typed))
