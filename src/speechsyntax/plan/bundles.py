"""Quick steps share a job, since starting one costs more than they do: imports, and a queue.

Snakemake sees only the last step of a bundle, its carrier. That job makes the others, its riders,
first. So the carrier's record says that all are done, and every step keeps its own folder and key.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path

from speechsyntax.store.stage import Stage, Training
from speechsyntax.store.steps import Step

MOST_STEPS = 16


def bundles(
    steps: Mapping[Path, Step[Stage]], alone: Collection[Path], at_once: int
) -> dict[Path, list[Path]]:
    """The riders of each carrier, with enough jobs left to keep `at_once` cores busy.

    The steps in `alone` were asked for by name, so Snakemake must see them.
    """
    riders = {}
    for alike in _alike(steps, alone):
        jobs = max(math.ceil(len(alike) / MOST_STEPS), min(at_once, len(alike)))
        for *others, carrier in _in_even_parts(alike, jobs):
            riders[carrier] = others
    return riders


def _in_even_parts(folders: list[Path], count: int) -> list[list[Path]]:
    edges = [part * len(folders) // count for part in range(count + 1)]
    return [folders[start:end] for start, end in pairwise(edges)]


def _alike(steps: Mapping[Path, Step[Stage]], alone: Collection[Path]) -> list[list[Path]]:
    """Steps that are all wanted if one is. None waits for a training unless all do."""
    followers = defaultdict(set)
    for folder, step in steps.items():
        for need in step.all_needs:
            followers[need.folder].add(folder)
    found = defaultdict(list)
    for folder, step in sorted(steps.items()):
        # One that was begun is Snakemake's to clear up, and an earlier job may still be at it.
        if step.spec.is_quick and folder not in alone and not folder.exists():
            is_trained = any(isinstance(need.spec, Training) for need in step.all_needs)
            found[step.stage, frozenset(followers[folder]), is_trained].append(folder)
    return list(found.values())
