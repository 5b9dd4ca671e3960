"""What a run would do, found in this process by planning alone."""

from contextlib import chdir
from pathlib import Path

from speechsyntax.config.loading import merged
from speechsyntax.plan.config import load_config
from speechsyntax.plan.studies import Plan
from speechsyntax.store.finished import Finished


def plan_in(folder, *overlays):
    with chdir(folder):
        return Plan(load_config(merged([Path("config.yaml"), *map(Path, overlays)])))


def stored_jobs(folder, *overlays, study="pairs", forced=()):
    """Each unfinished step behind a manifest, as 'train_apc cds-n03-seed0'."""
    plan, found = plan_in(folder, *overlays), {}
    finished = Finished(lambda step: step.rule in forced)
    waiting = list(plan.manifests[study].steps)
    with chdir(folder):
        while waiting:
            step = waiting.pop()
            if step.folder not in found and not finished(step):
                found[step.folder] = f"{step.rule} {step.label}"
                waiting += step.all_needs
                # A split is only an index, so whoever reads it needs the features too.
                waiting += [
                    shard for need in step.all_needs for shard in need.needs.get("shards", ())
                ]
    return sorted(found.values())
