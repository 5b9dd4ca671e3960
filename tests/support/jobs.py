"""Running stored steps' scripts without Snakemake, which saves an import of torch for each."""

import logging
import multiprocessing
import os
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from fnmatch import fnmatchcase
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import get_type_hints

from plans import plan_in

from speechsyntax.plan.migration import FIXES
from speechsyntax.store.finished import Finished
from speechsyntax.store.layout import LOG, RECIPES, SCRIPTS, note_on
from speechsyntax.store.recipes import write_recipe
from speechsyntax.store.steps import with_upstream


def outputs_of(folder, *overlays, steps):
    """Targets for Snakemake: of the planned steps that match, such as 'train_apc cds-*'."""
    planned = plan_in(folder, *overlays).steps.values()
    return [next(s.done for s in planned if fnmatchcase(_name(s), one)) for one in steps]


def _name(step):
    return f"{step.rule} {step.label}"


def make_ahead(folder, *overlays, studies=None, leaving=()):
    """Run the scripts of the unfinished stored steps, in one process that imports torch once.

    Snakemake then has only the plain rules to run, the steps that match `leaving`, and what needs
    those. `studies` are by default the report's. Returns the steps, as 'train_apc cds-n03-seed0'.
    """
    return _worker().submit(_make_ahead, folder, overlays, studies, leaving).result()


@cache
def _worker():
    """Jobs change their process's logging and torch's settings, so pytest's must not run them."""
    spawn = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, spawn, os.putenv, ("OMP_NUM_THREADS", "1"))


def _make_ahead(folder, overlays, studies, leaving):
    plan, finished, left, made = plan_in(folder, *overlays), Finished(), set(), []
    studies = studies or plan.manifests["report"].facts.studies
    steps = with_upstream(step for name in studies for step in plan.manifests[name].steps)
    needs = {path: {need.folder for need in step.all_needs} for path, step in steps.items()}
    with chdir(folder):
        in_order = map(steps.get, TopologicalSorter(needs).static_order())
        for step in [step for step in in_order if not finished(step)]:
            name = _name(step)
            if needs[step.folder] & left or any(fnmatchcase(name, one) for one in leaving):
                left.add(step.folder)
            else:
                _run_script(step, plan.config.compute)
                made.append(name)
    return sorted(made)


def _run_script(step, compute):
    write_recipe(step, compute, max(FIXES))
    sys.argv[1:] = [str(note_on(step.folder, RECIPES)), str(step.done)]
    script = str(SCRIPTS / f"{step.rule}.py")
    kinds = get_type_hints(runpy.run_path(script)["main"])
    absent = {name: [] for name, kind in kinds.items() if kind == Path | None}
    for name, needs in (absent | step.needs).items():
        sys.argv += [f"--{name}", *(str(need.done) for need in needs)]
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit:
        raise AssertionError((step.folder / LOG).read_text()) from None
    finally:
        logging.getLogger("speechsyntax").handlers.clear()
