"""Where things are, under the working folder and in the installed package."""

from collections.abc import Collection
from pathlib import Path

RESULTS = Path("results")
PROVENANCE = RESULTS / "provenance"  # the manifests, and what each result was made from
MODELS = RESULTS / "models"  # <family>/<label>.pt, links into the store
EARLIER = RESULTS / "earlier"  # <date and time>/, with the results that a run displaced
STORE = RESULTS / "store"  # <rule>/<label>-<key>/
RECORD = "settings.json"
LOG = "log.txt"
TRAINED_ON = "trained_on.json"
DONE = "provenance.json"  # a job's last act
LOCK = ".lock"
# These outlive a step's folder, which may be removed to free space.
RECIPES = STORE / "_recipes"
KEPT_PROVENANCE = STORE / "_provenance"
SEEN_INPUTS = STORE / "_inputs"
RECHECKS = STORE / "_rechecks"

PACKAGE = Path(__file__).resolve().parent.parent
# The Snakefile, config.yaml and workflow/: inside a wheel, or at the root of a checkout.
WORKSPACE = PACKAGE / "workspace" if (PACKAGE / "workspace").is_dir() else PACKAGE.parent.parent
SCRIPTS = WORKSPACE / "workflow" / "scripts"


def note_on(folder: Path, notes: Path) -> Path:
    """The file about a step in `notes`, such as RECIPES. The step may be in another store."""
    return folder.parents[1] / notes.name / f"{folder.parent.name}-{folder.name}.json"


def is_training(folder: Path) -> bool:
    return folder.parent.name.startswith("train_")


def products_in(folder: Path) -> list[Path]:
    bookkeeping = (LOG, RECORD, DONE)
    return sorted(p for p in folder.iterdir() if p.name not in bookkeeping and p.name[0] != ".")


def holds_results(folder: Path, entries: Collection[str]) -> bool:
    """Whether a folder is the results/ or the store of this workspace, or of any other."""
    return (
        RECIPES.name in entries
        or (STORE.name in entries and is_store(folder / STORE.name))
        or (folder.name == RESULTS.name and folder.resolve() == RESULTS.resolve())
    )


def is_store(folder: Path) -> bool:
    return (folder / RECIPES.name).is_dir()
