"""Where things are, under the working folder and in the installed package."""

from collections.abc import Collection
from pathlib import Path

RESULTS = Path("results")
EARLIER = RESULTS / "earlier"  # <date and time>/, with the results that a run displaced
STORE = RESULTS / "store"  # <stage>/<label>-<key>/
DONE = "provenance.json"  # a job's last act, and the one output that Snakemake knows of
SUPERSEDED = "superseded.json"  # in its place, once something upstream is being made again
LOCK = ".lock"
RECIPES = STORE / "_recipes"
SEEN_INPUTS = STORE / "_inputs"
RECHECKS = STORE / "_rechecks"
GAN_EXAMPLES = "concatenation_examples"
TRAINING_STAGES = ("train_apc", "train_gan")
# What these stages store is there to be trained on. Other stages' sound is stimuli or outputs.
CORPUS_STAGES = ("download", "demo_corpus", "demo_words")
PACKAGE = Path(__file__).resolve().parent.parent
# The Snakefile, config.yaml and workflow/: inside a wheel, or at the root of a checkout.
WORKSPACE = PACKAGE / "workspace" if (PACKAGE / "workspace").is_dir() else PACKAGE.parent.parent


def recipe_path(folder: Path) -> Path:
    return RECIPES / f"{folder.parent.name}-{folder.name}.json"


def holds_results(folder: Path, entries: Collection[str]) -> bool:
    """Whether a folder is the results/ or the store of this workspace, or of any other."""
    return (
        RECIPES.name in entries
        or (STORE.name in entries and _is_store(folder / STORE.name))
        or (folder.name == RESULTS.name and folder.resolve() == RESULTS.resolve())
    )


def is_made_for_another_purpose(resolved: Path) -> bool:
    """Whether a path, with its links followed, is the pipeline's own and not a corpus."""
    for folder in (resolved, *resolved.parents):
        if folder.name.endswith(GAN_EXAMPLES):
            return True
        if _is_store(folder):
            stage = resolved.relative_to(folder).parts[:1]
            return not set(stage) & set(CORPUS_STAGES)
    return False


def _is_store(folder: Path) -> bool:
    return (folder / RECIPES.name).is_dir()
