"""The inputs and outputs of plain rules, and of those that keep results/ true to the settings."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient, directory, report

from speechsyntax.io.files import atomic, digest, read_json
from speechsyntax.models.registry import FAMILIES
from speechsyntax.plan.studies import REQUIRES
from speechsyntax.rules.invocation import NO_JOB, SCRATCH, Invocation, clock
from speechsyntax.store.finished import Finished
from speechsyntax.store.layout import DONE, MODELS, PROVENANCE, RESULTS
from speechsyntax.store.manifests import manifest_path
from speechsyntax.store.results import Outdated, made_results

PRESENT = PROVENANCE / "present.txt"  # a hash of all the manifests
CATEGORIES = {".pdf": "Figures", ".csv": "Tables", "": "GAN outputs"}
MODEL_FAMILIES = [*(family.name for family in FAMILIES), "gan"]


def _models_there() -> list[Path]:
    return [path for name in MODEL_FAMILIES for path in sorted(MODELS.glob(f"{name}/[!.]*.pt"))]


class PlainRules:
    def __init__(self, run: Invocation) -> None:
        self.run, self.current = run, set[Path]()
        if run.is_planned:
            self.made = made_results()
            self.current = Outdated(run.plan.manifests, self.made, Finished()).current

    def manifest(self, name: str) -> Callable[[Any], str]:
        """An input. It refuses a config that lacks the study, whatever files are there."""

        def path(wildcards: Any) -> str:
            if self.run.is_planned and name not in self.run.plan.manifests:
                sys.exit(f"What you asked for needs {REQUIRES[name]}, which this config lacks.")
            return str(manifest_path(name))

        return path

    def listed(self, name: str, group: str) -> Callable[[Any], list[str]]:
        """The stored steps that a manifest lists in one of its groups, such as its scores."""

        def inputs(wildcards: Any) -> list[str]:
            path = Path(self.manifest(name)(wildcards))
            if self.run.is_planned:
                return [str(step.done) for step in self.run.plan.manifests[name].needs[group]]
            return [f"{folder}/{DONE}" for folder in read_json(path)["needs"][group]]

        return inputs

    def outputs_for(self, rules: Mapping[str, Any]) -> list[str]:
        """`rules` are by their study. Only those of a study that is in the report count."""
        return [str(file) for name in self._reported(rules) for file in rules[name].output]

    def manifests_for(self, *studies: str) -> list[str]:
        return [str(manifest_path(name)) for name in self._reported(studies)]

    def _reported(self, studies: Iterable[str]) -> list[str]:
        reported = self.run.plan.manifests["report"].facts.studies if self.run.is_planned else ()
        return [name for name in studies if name in reported]

    def shared(self, file: str) -> str:
        """An output that `snakemake --report` packs, if it is there and of the present settings."""
        suffix = Path(file).suffix
        output = file if suffix else directory(file)
        if Path(file) not in self.current:
            return output
        return report(output, category=CATEGORIES.get(suffix, "Report"), patterns=["{example}.wav"])

    # The rest is for workflow/rules/manifests.smk.

    @cached_property
    def _outdated(self) -> Outdated:
        fixed = [rule for rule in self.run.rules if not rule.has_wildcards()]
        outputs = {Path(file) for rule in fixed for file in rule.output} - {PRESENT}
        return Outdated(self.run.plan.manifests, self.made, self.run.finished, sorted(outputs))

    def outdated_results(self, wildcards: Any) -> list[str]:
        """With any file that stands where a model's link belongs."""
        copies = [path for path in _models_there() if not path.is_symlink()]
        return list(map(str, [*self._outdated.files, *copies]))

    def outdated_links(self, wildcards: Any) -> list[str]:
        links = filter(Path.is_symlink, _models_there())
        return [str(link) for link in links if not self._is_linked(link)]

    def outdated_manifests(self, wildcards: Any) -> list[str]:
        """They go with their results, so that a user's rule that read one runs again."""
        return [str(manifest_path(name)) for name in sorted(self._outdated.manifests)]

    def present(self, wildcards: Any) -> str:
        return digest([manifest.digest for manifest in self.run.plan.manifests.values()])

    def unless_all_is_present(self, wildcards: Any) -> str:
        return NO_JOB if self._all_is_present else clock(PRESENT)

    @cached_property
    def _all_is_present(self) -> bool:
        is_written = PRESENT.exists() and PRESENT.read_text() == self.present(None)
        return is_written and not self.outdated_results(None) and not self.outdated_links(None)

    def unless_current(self, wildcards: Any) -> list[str]:
        if wildcards.study not in self.run.plan.manifests:
            return [NO_JOB]
        # Results of other settings are moved only if some manifest's job waits for that.
        is_moved_anyway = not self._targets.isdisjoint(self._outdated.files)
        is_current = wildcards.study not in self._outdated.manifests
        return self._after_moving(manifest_path(wildcards.study), is_current, is_moved_anyway)

    def _after_moving(self, output: Path, is_current: bool, needs_no_job: bool) -> list[str]:
        """The inputs that decide whether a manifest or a link is written.

        not current                         it is written, once other results have been moved
        current, and nothing to move        its job does not run
        current, and something to move      it has no job; or else it is written all the same

        An `ancient` input will not do in the last case: while the job that makes one has to run,
        Snakemake overlooks every job behind it.
        """
        if is_current and self._all_is_present:
            return [clock(output, is_current), ancient(str(PRESENT))]
        return [NO_JOB] if is_current and needs_no_job else [clock(output), str(PRESENT)]

    @cached_property
    def _targets(self) -> set[Path]:
        typed = self.run.workflow.dag_settings.targets or [RESULTS / "report.html"]
        return {Path(os.path.relpath(target)) for target in typed}

    def planned_manifest(self, wildcards: Any) -> str:
        """Named by its content, so that a dry run with other settings cannot replace it."""
        manifest = self.run.plan.manifests[wildcards.study]
        path = SCRATCH / f"{manifest.name}-{manifest.digest[:10]}.json"
        if not path.exists():
            with atomic(path) as file:
                file.write(manifest.text.encode())
        return str(path)

    def training_to_link(self, wildcards: Any) -> list[str]:
        link, models = MODELS / wildcards.family / f"{wildcards.name}.pt", self.run.plan.models
        if link not in models:
            known = [model.name for model in sorted(models) if model.parent == link.parent]
            sys.exit(f"This config trains no {link}. There, it has: {', '.join(known) or 'none'}.")
        gate = self._after_moving(link, self._is_linked(link), link not in self._targets)
        return [str(models[link].done), *gate]

    def _is_linked(self, link: Path) -> bool:
        step = self.run.plan.models.get(link)
        if not (step and self.run.finished(step)):
            return False
        return link.resolve() == (step.folder / "model.pt").resolve()
