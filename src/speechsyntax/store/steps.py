"""A step is one job, and the folder that holds its result for as long as the user keeps it.

The folder's key hashes the step's settings, its input files, the keys of the steps it needs, and
its stage's version. So a result is never stale: changed settings ask for another folder.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from speechsyntax.io.files import digest
from speechsyntax.store.code import class_digest
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import DONE, STORE
from speechsyntax.store.stage import Result, S, Stage, Stored

# Recorded with each step. One that has less is compared with today's reading: plan/rechecks.py.
FIXES = 2


class Step(Stored[S]):
    def __init__(
        self, label: str, spec: S, inputs: InputFiles | None = None, version: int | None = None
    ) -> None:
        self.label, self.spec, self.inputs = label, spec, inputs
        self.stage, self.settings = spec.name, spec.stored_settings()
        self.needs: dict[str, list[Step[Stage]]] = spec.stored_needs()
        self.version = version or spec.version
        self.code = code_of(spec)
        upstream = {name: [step.name for step in steps] for name, steps in self.needs.items()}
        self.key = digest(
            [self.stage, self.code or self.version, self.settings, upstream, inputs and inputs.key]
        )
        self.name: str = f"{label}-{self.key[:10]}"
        super().__init__(STORE / self.stage / self.name)

    @property
    def done(self) -> Path:
        return self.folder / DONE

    @property
    def all_needs(self) -> list["Step[Stage]"]:
        return [need for needs in self.needs.values() for need in needs]

    def corrected(self) -> "Step[S]":
        """The same step under another key, since what is stored under this one is wrong."""
        return Step(self.label, self.spec, self.inputs, self.version + 1)

    def record(self) -> dict[str, Any]:
        """What `settings.json` holds."""
        return {
            "stage": self.stage,
            "stage_version": self.version,
            "code": self.code,
            "key": self.key,
            "settings": self.settings,
            "needs": {name: [str(s.folder) for s in steps] for name, steps in self.needs.items()},
        }


def code_of(spec: Stage) -> str | None:
    """Only results follow their code. For a costly stage, a checkout would undo days of work."""
    return class_digest(type(spec)) if isinstance(spec, Result) else None


def with_upstream(steps: Iterable[Step[Stage]]) -> dict[Path, Step[Stage]]:
    found: dict[Path, Step[Stage]] = {}
    waiting = list(steps)
    while waiting:
        step = waiting.pop()
        if step.folder not in found:
            found[step.folder] = step
            waiting += step.all_needs
    return found
