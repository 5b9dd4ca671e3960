"""A step is one job, and the folder that holds its result for as long as the user keeps it.

The folder's key hashes the step's settings, its input files, the keys of the steps it needs, and
its stage's version. So a result is never stale: changed settings ask for another folder.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from speechsyntax.io.files import digest
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import DONE, STORE

# Raise a stage's version when new code changes what it writes. Unlisted stages are at 1.
STAGE_VERSIONS = {"accuracy": 2, "trajectory": 2, "concatenation_figure": 2}
# Recorded with each step. One that has less is compared with today's reading: see rechecks.py.
FIXES = 1


class Step:
    def __init__(
        self,
        stage: str,
        label: str,
        settings: Mapping[str, Any],
        needs: Mapping[str, "Step | Sequence[Step] | None"] | None = None,
        inputs: InputFiles | None = None,
        version: int | None = None,
    ) -> None:
        self.stage, self.label, self.settings, self.inputs = stage, label, dict(settings), inputs
        self.needs = {
            name: [steps] if isinstance(steps, Step) else list(steps or [])
            for name, steps in (needs or {}).items()
        }
        self.version = version or STAGE_VERSIONS.get(stage, 1)
        upstream = {name: [step.name for step in steps] for name, steps in self.needs.items()}
        self.key = digest([stage, self.version, self.settings, upstream, inputs and inputs.key])
        self.name: str = f"{label}-{self.key[:10]}"
        self.folder = STORE / stage / self.name

    @property
    def done(self) -> Path:
        return self.folder / DONE

    def corrected(self) -> "Step":
        """The same step under another key, since what is stored under this one is wrong."""
        return Step(
            self.stage, self.label, self.settings, self.needs, self.inputs, self.version + 1
        )

    def record(self) -> dict[str, Any]:
        """What `settings.json` holds."""
        return {
            "stage": self.stage,
            "stage_version": self.version,
            "key": self.key,
            "settings": self.settings,
            "needs": {name: [str(s.folder) for s in steps] for name, steps in self.needs.items()},
        }


def with_upstream(steps: Iterable[Step]) -> dict[Path, Step]:
    found: dict[Path, Step] = {}
    waiting = list(steps)
    while waiting:
        step = waiting.pop()
        if step.folder not in found:
            found[step.folder] = step
            waiting += [need for needs in step.needs.values() for need in needs]
    return found


def part_of(settings: Any, kind: type) -> dict[str, Any]:
    """The fields that `settings` inherits from `kind`: a key must hold no more than matters."""
    values = asdict(settings)
    return {field.name: values[field.name] for field in fields(kind)}
