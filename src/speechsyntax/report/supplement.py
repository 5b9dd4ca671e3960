"""supplement.zip: what a paper's reader needs to check its numbers. It holds no audio."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from speechsyntax.models.family import ScoringStage
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.provenance import trace
from speechsyntax.store.stage import STAGES, stages_of

PACKED = (".csv", ".pdf", ".txt", ".bib")  # so neither a folder of audio nor a page that embeds any
CONTENTS = """\
config.yaml      every setting of the run, with the defaults filled in
results/         the tables, the figures, a methods paragraph and its references
pairs/           the gold file of each set of pairs: its sentences, and which are grammatical
scores/          each scorer's score for each stimulus, named as in provenance.json
provenance.json  every step: its settings, its inputs' hashes, the commit and the packages

No audio, corpus transcript or model is here. To check a number:
    speechsyntax evaluate pairs/SET.csv scores/SCORER.txt
If benchmark.clusters in config.yaml names columns for that set, add them after --clusters.
"""


def pack(config: Mapping[str, Any], results: Sequence[Path], path: Path) -> None:
    steps = {folder: record for result in results for folder, record in trace(result).items()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("README.txt", CONTENTS)
        archive.writestr("config.yaml", yaml.safe_dump(config, allow_unicode=True))
        archive.writestr("provenance.json", json.dumps(steps, indent=1, ensure_ascii=False))
        for folder in map(Path, sorted(steps)):
            for file, name in _packed_from(folder, is_result=folder in results):
                archive.write(file, name)


def _packed_from(folder: Path, is_result: bool) -> Iterator[tuple[Path, str]]:
    stage = folder.parent.name
    if is_result:
        names = [name for name in STAGES[stage].writes if name.endswith(PACKED)]
        yield from ((folder / name, f"results/{name}") for name in names)
    elif stage == ExtractStimuli.name:
        yield folder / "gold.csv", f"pairs/{folder.name}.csv"
    elif stage in stages_of(ScoringStage):
        yield folder / "scores.txt", f"scores/{folder.name}.txt"
