"""A manifest is a study's settings and facts, as JSON in results/provenance/.

Plain rules read it in place of the config. It is written again when it differs from the plan, and
Snakemake then makes again whatever read it.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from speechsyntax.io.files import FORMAT_VERSION, digest
from speechsyntax.store.code import package_fingerprint
from speechsyntax.store.layout import PROVENANCE
from speechsyntax.store.records import plain
from speechsyntax.store.steps import Step, as_list

PRESENTATION = ("figures", "report")  # the package's folders that no table depends on


class Manifest:
    """`facts` is a dataclass, and `needs` are the steps whose folders it names.

    It holds a fingerprint of the code, so that a mended table or figure is made again.
    """

    def __init__(
        self, name: str, facts: Any, presents: bool = False, **needs: Step | Sequence[Step]
    ) -> None:
        self.name, self.facts, self.path = name, facts, manifest_path(name)
        self.needs = {group: as_list(steps) for group, steps in needs.items()}
        content = {
            "format": FORMAT_VERSION,
            "code": package_fingerprint() if presents else package_fingerprint(*PRESENTATION),
            "needs": {group: [str(s.folder) for s in steps] for group, steps in self.needs.items()},
            **plain(facts),
        }
        self.text = json.dumps(content, indent=1)
        self.digest = digest(self.text)

    @property
    def steps(self) -> list[Step]:
        return [step for steps in self.needs.values() for step in steps]

    def is_written(self) -> bool:
        return written_digest(self.path) == self.digest


def manifest_path(name: str) -> Path:
    return PROVENANCE / f"{name}.json"


def written_digest(manifest: Path) -> str | None:
    return digest(manifest.read_text("utf-8")) if manifest.exists() else None
