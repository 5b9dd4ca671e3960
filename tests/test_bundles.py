"""Quick steps share a job, and come out as they would alone."""

import json
import random
import re
import shutil

import pytest
from commands import ROOT, jobs_in, snakemake
from workspaces import TARGET

from speechsyntax.config.loading import merged
from speechsyntax.plan.bundles import MOST_STEPS, bundles
from speechsyntax.plan.config import load_config
from speechsyntax.plan.results import plan_results
from speechsyntax.store.steps import with_upstream


@pytest.mark.parametrize("seed", range(4))
def test_a_bundle_makes_nothing_that_was_not_asked_for(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more.yaml").write_text("cpc: {}\nvariants: {sum: {scoring: {reduction: sum}}}")
    results = plan_results(load_config(merged([ROOT / "config.yaml", tmp_path / "more.yaml"])))
    steps, chance = with_upstream(results), random.Random(seed)
    quick = sorted(folder for folder, step in steps.items() if step.spec.is_quick)
    begun, alone = chance.sample(quick, 20), chance.sample(quick, 5)
    for folder in begun:
        folder.mkdir(parents=True)

    found = bundles(steps, alone, at_once=chance.randint(1, 8))
    jobs = [[*riders, carrier] for carrier, riders in found.items()]
    made = sorted(folder for job in jobs for folder in job)
    assert made == sorted({*quick} - {*begun, *alone})
    assert 1 < max(map(len, jobs)) <= MOST_STEPS
    assert all(len({folder.parent for folder in job}) == 1 for job in jobs)
    for result in results:
        wanted = with_upstream([result])
        assert all(len({folder in wanted for folder in job}) == 1 for job in jobs)


def test_bundles_leave_a_job_for_every_core(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = plan_results(load_config(merged([ROOT / "config.yaml"])))
    steps = with_upstream([step for step in results if step.stage == "figure1"])

    def controls(cores):
        found = bundles(steps, (), cores)
        return [1 + len(own) for carrier, own in found.items() if "score_control" in carrier.parts]

    assert sorted(controls(1)) == [12, 13, 13]
    assert sorted(controls(8)) == [4] * 2 + [5] * 6
    assert controls(64) == [1] * 38


def scores_in(work):
    files = work.folder.glob("results/store/score_*/*/scores.txt")
    return {file.parent.name: file.read_bytes() for file in files}


@pytest.mark.workflow
def test_bundled_scores_equal_those_made_alone_and_outlive_a_failure(work):
    work.change(controls__scorers=["untrained", "copy", "duration"], apc__n=[1, 3])
    output = snakemake(work.folder, TARGET, "--cores", 1)
    assert len(re.findall("rule score_control:", output)) == 1
    assert sum(job.startswith("score_control") for job in jobs_in(output)) == 2
    bundled = scores_in(work)
    assert work.jobs() == []

    output = snakemake(work.folder, TARGET, "--forcerun", "score_control", "score_apc")
    assert (
        "also makes" not in output and len(re.findall("rule score_", output)) == len(bundled) == 7
    )
    assert scores_in(work) == bundled

    # In this bundle, n = 1 and 3 come first, n = 100 fails, and duration is the carrier.
    work.change(apc__n=[1, 100, 3], controls__scorers=["copy", "duration"])
    for stage in ("score_control", "accuracy"):
        shutil.rmtree(work.folder / "results/store" / stage)
    until = "--until", "score_control", "--cores", 1
    output = snakemake(work.folder, TARGET, *until, succeeds=False)
    carrier = work.stored("score_control/duration-*")
    assert "Lower the model's n" in output and "Traceback" not in output
    assert "Lower the model's n" in (carrier / "log.txt").read_text()
    assert not (carrier / "provenance.json").exists()
    assert json.loads(work.stored("score_control/*n01*/provenance.json").read_text())["finished"]
    left = [job for job in work.jobs() if job.startswith("score_control")]
    assert [job.split()[1].removesuffix("-syntactic-dev") for job in left] == [
        "cds-copy-n100",
        "duration",
    ]
