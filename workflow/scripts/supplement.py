"""Config, tables, scores and provenance in one archive, with no audio."""

from pathlib import Path

from speechsyntax.report.supplement import pack
from speechsyntax.report.used import WholeConfig
from speechsyntax.store.provenance import Steps
from speechsyntax.store.results import result


@result
def main(
    config: WholeConfig,
    manifests: list[Path],
    tables: list[Path],
    figures: list[Path],
    texts: list[Path],
    steps: Steps,
    archive: Path,
) -> None:
    pack(config.settings, manifests + tables + figures + texts, steps, archive)
