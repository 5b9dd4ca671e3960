"""The fixed names under results/. They are copies from the store, and follow the settings."""

import filecmp
import shutil
import sys
from pathlib import Path

from speechsyntax.files import read_json, write_json
from speechsyntax.pipeline.layout import RESULTS
from speechsyntax.pipeline.provenance import trace

PUBLISHED = {
    "corpora_table": ("corpora.csv",),
    "accuracy": (
        "accuracy.csv", "table2.csv", "accuracy_over_seeds.csv", "differences.csv", "voices.csv",
        "chosen_n.csv", "losses.csv",
    ),
    "figure1": ("figure1.pdf",),
    "trajectory": ("trajectory.csv",),
    "figure2": ("figure2.pdf",),
    "controls_figure": ("controls.pdf",),
    "gan_tables": (
        "concatenation.csv", "concatenation_controls.csv", "concatenation_rates.csv",
        "code_words.csv", "calibration.csv", "word_tokens.csv", "gan_losses.csv",
    ),
    "concatenation_figure": ("concatenation.pdf", "concatenation_examples"),
    "claims": ("claims.csv",),
    "report": ("report.html",),
}  # fmt: skip


def published_paths(stage: str) -> list[Path]:
    return [*(RESULTS / name for name in PUBLISHED[stage]), provenance_path(stage)]


def provenance_path(stage: str) -> Path:
    return RESULTS / "provenance" / f"{PUBLISHED[stage][0]}.json"


def publish(folder: Path) -> None:
    stage = folder.parent.name
    for name in PUBLISHED[stage]:
        if (folder / name).is_dir():
            shutil.copytree(folder / name, RESULTS / name, dirs_exist_ok=True)
        else:
            shutil.copyfile(folder / name, RESULTS / name)
    made = {"files": PUBLISHED[stage], "made_by": str(folder), "steps": trace(folder)}
    write_json(provenance_path(stage), made)


def published_from(stage: str) -> Path | None:
    record = provenance_path(stage)
    return Path(read_json(record)["made_by"]) if record.exists() else None


def is_published(folder: Path) -> bool:
    stage = folder.parent.name
    return published_from(stage) == folder and all(
        (RESULTS / name).exists() and _is_copy(RESULTS / name, folder) for name in PUBLISHED[stage]
    )


def withdraw(stage: str) -> None:
    """Remove a stage's fixed names. A table that the user has edited in place is kept aside."""
    source = published_from(stage)
    for path in published_paths(stage)[:-1]:
        if path.exists() and not (source and _is_copy(path, source)):
            aside = RESULTS / "replaced" / f"{path.stat().st_mtime_ns}-{path.name}"
            aside.parent.mkdir(exist_ok=True)
            path.rename(aside)
            print(f"{path} is not as the pipeline made it; kept as {aside}", file=sys.stderr)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    provenance_path(stage).unlink(missing_ok=True)


def _is_copy(path: Path, folder: Path) -> bool:
    original = folder / path.name
    if path.is_dir():
        return all(_is_copy(file, original) for file in path.iterdir() if file.name[0] != ".")
    return original.is_file() and filecmp.cmp(path, original, shallow=False)
