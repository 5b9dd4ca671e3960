"""A step is one job of a stored rule, and the folder that keeps its work.

The folder's name ends in a key: a hash of the step's settings, of the user's files that it reads,
and of the keys of the steps that it needs. Other settings ask for another folder.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from speechsyntax.io.files import digest
from speechsyntax.store.code import EDITED_CODE, edits_to
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import DONE, STORE
from speechsyntax.store.records import plain


class Step:
    """`needs` and `settings` reach the rule's script as the arguments of those names.

    `defined_in` lists the package's files in which an edit counts as a new setting.
    `version` is raised when a fix changes what a step computes.
    A step that is `afresh` is made again whenever it is needed.
    """

    def __init__(
        self,
        rule: str,
        label: str,
        *,
        needs: "Mapping[str, Step | Sequence[Step] | None] | None" = None,
        files: InputFiles | None = None,
        defined_in: Sequence[str] = (),
        version: int = 1,
        afresh: bool = False,
        **settings: Any,
    ) -> None:
        self.rule, self.label, self.settings = rule, label, settings
        self.files, self.version, self.afresh = files, version, afresh
        self.needs = {name: as_list(steps) for name, steps in (needs or {}).items()}
        self.defined_in = defined_in
        self.unkeyed: dict[str, Any] = {}  # for the script, but with no effect on what it stores

        self.stored_settings = plain(settings)
        if edits := edits_to(defined_in):
            self.stored_settings[EDITED_CODE] = edits
        upstream = {name: [step.name for step in steps] for name, steps in self.needs.items()}
        self.key = digest([rule, version, self.stored_settings, upstream, files and files.key])
        self.name: str = f"{label}-{self.key[:10]}"
        self.folder = STORE / rule / self.name
        self.done = self.folder / DONE

    @property
    def all_needs(self) -> list["Step"]:
        return [need for needs in self.needs.values() for need in needs]

    def need(self, name: str) -> "Step | None":
        return next(iter(self.needs[name]), None)

    def corrected(self) -> "Step":
        """The same step under another key, since what is stored under this one is wrong."""
        return Step(
            self.rule,
            self.label,
            needs=self.needs,
            files=self.files,
            defined_in=self.defined_in,
            version=self.version + 1,
            afresh=self.afresh,
            **self.settings,
        )

    def record(self) -> dict[str, Any]:
        """What `settings.json` holds."""
        return {
            "stage": self.rule,
            "stage_version": self.version,
            "key": self.key,
            "settings": self.stored_settings,
            "needs": {name: [str(s.folder) for s in steps] for name, steps in self.needs.items()},
        }


def as_list(steps: Step | Sequence[Step] | None) -> list[Step]:
    return [steps] if isinstance(steps, Step) else list(steps or ())


def with_upstream(steps: Iterable[Step]) -> dict[Path, Step]:
    found: dict[Path, Step] = {}
    waiting = list(steps)
    while waiting:
        step = waiting.pop()
        if step.folder not in found:
            found[step.folder] = step
            waiting += step.all_needs
    return found
