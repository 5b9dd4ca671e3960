"""Where things are, under the working folder and in the installed package."""

from pathlib import Path

RESULTS = Path("results")
STORE = RESULTS / "store"  # <stage>/<label>-<key>/
DONE = "provenance.json"  # a job's last act, and the one output that Snakemake knows of
LOCK = ".lock"
RECIPES = STORE / "_recipes"
SEEN_INPUTS = STORE / "_inputs"
PACKAGE = Path(__file__).resolve().parent.parent
# The Snakefile, config.yaml and workflow/: inside a wheel, or at the root of a checkout.
WORKSPACE = PACKAGE / "workspace" if (PACKAGE / "workspace").is_dir() else PACKAGE.parent.parent


def recipe_path(folder: Path) -> Path:
    return RECIPES / f"{folder.parent.name}-{folder.name}.json"
