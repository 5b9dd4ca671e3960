"""Can syntax be learned from raw speech?"""

from typing import Any


def include_rules(workflow: Any) -> None:
    """All that a Snakefile calls. The rules stay in the package, and so are upgraded with it."""
    from speechsyntax.store.layout import WORKSPACE

    # Unlike `include:`, this lets the included file name the default target.
    workflow.include(str(WORKSPACE / "workflow" / "study.smk"), overwrite_default_target=True)
