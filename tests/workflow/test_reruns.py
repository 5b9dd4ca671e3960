"""Each change reruns exactly what depends on it."""

import io
import json
import os
import shutil
import subprocess
import time

import pandas as pd
import pytest
import sounds
from commands import BIN, jobs_in, snakemake, speechsyntax, write_yaml
from jobs import make_ahead
from plans import plan_in
from workspaces import TARGET, TARGETS

from speechsyntax.io.files import stable_fraction

pytestmark = pytest.mark.workflow
TABLES = ["accuracy", "figure1", "figure1_table"]
SEGMENTS, FEATURES = ([f"{rule} cds-000", f"{rule} cds-001"] for rule in ("segments", "features"))


def trained(n=3, seed=0):
    return [
        f"train_apc cds-n{n:02d}-seed{seed}",
        f"score_apc cds-apc-n{n:02d}-seed{seed}-syntactic-dev",
    ]


def copied(n=3):
    return [f"score_control cds-copy-n{n:02d}-syntactic-dev"]


NEW_DATA = ["split cds", *trained(), *copied()]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"apc__n": [3, 5]}, [*trained(5), *copied(5)]),
        ({"apc__seeds": [0, 1]}, trained(seed=1)),
        ({"apc__learning_rate": 0.01}, trained()),
        ({"apc__layers": 8, "apc__hidden": 1}, trained()),  # the two values swapped
        ({"features__mels": 40}, [*FEATURES, "stimuli syntactic-dev", *NEW_DATA]),
        ({"corpora__cds__trimming__roles": ["Mother"]}, [*SEGMENTS, *FEATURES, *NEW_DATA]),
        ({"corpora__cds__exclude": ["Home/day1.cha"]}, NEW_DATA),
        ({"scoring__reduction": "sum"}, [trained()[1], *copied()]),
        ({"figures__font_size": 11}, []),
        ({"compute__threads": 2, "compute__memory_gb": 3}, []),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_changed_setting(work, changes, expected):
    before = plan_in(work.folder).manifests
    work.change(**changes)
    assert work.stored_jobs() == sorted(expected)
    after = plan_in(work.folder).manifests
    assert (after["pairs"].digest != before["pairs"].digest) == bool(expected)
    assert (after["style"].digest != before["style"].digest) == ("figures__font_size" in changes)


def test_snakemake_runs_the_jobs_that_the_plan_finds(work):
    work.change(features__mels=40)
    assert work.jobs() == sorted([*work.stored_jobs(), *TABLES])
    work.change(figures__font_size=11)
    assert work.jobs() == ["figure1"]


def test_adding_or_editing_a_recording_recomputes_one_shard(work):
    def with_shard_of(name):
        shard = int(stable_fraction(name) * 2)
        return sorted([SEGMENTS[shard], FEATURES[shard], *NEW_DATA])

    sounds.write_recording(work.folder / "cds/Home/new.cha", 9)
    assert work.stored_jobs() == with_shard_of("Home/new.cha")
    (work.folder / "cds/Home/new.cha").unlink()
    sounds.write_sound(work.folder / "cds/Home/day0.wav", sounds.babble(6, 77))  # the same size
    assert work.stored_jobs() == with_shard_of("Home/day0.cha")


def test_dates_a_move_a_reworded_rule_and_lost_records_repeat_no_stored_job(work, own_code):
    package, env = own_code
    rules = package.parents[1] / "workflow/rules/models.smk"
    rules.write_text(rules.read_text().replace("{output} --split", "{output}  --split"))
    # In reverse, so that inputs become newer than their outputs, as a copy can leave them.
    files = sorted(work.folder.rglob("*.*"), key=lambda path: -path.stat().st_mtime_ns)
    for place, path in enumerate(files):
        os.utime(path, ns=(time.time_ns() + place,) * 2)
    (work.folder / "cds/.DS_Store").touch()
    assert set(jobs_in(snakemake(work.folder, *TARGETS, "-n", env=env))) <= set(TABLES)

    shutil.rmtree(work.folder / ".snakemake")
    shutil.rmtree(work.folder / "results/store/_inputs")
    (work.folder / "cds").rename(work.folder / "moved")
    work.change(corpora__cds__path="moved")
    assert work.stored_jobs() == []

    for path in (work.folder / "results").rglob("*"):  # as from a machine whose clock is ahead
        os.utime(path, (time.time() + 3600,) * 2)
    work.change(corpora__cds__path="moved", scoring__reduction="sum")
    assert work.jobs() == sorted([trained()[1], *copied(), *TABLES])
    assert "rule write_manifest" in snakemake(work.folder, TARGET, "-n")


def test_removed_features_are_rebuilt_only_when_they_are_needed(work):
    shutil.rmtree(work.folder / "results/store/features")
    assert work.jobs() == []
    work.change(apc__learning_rate=0.01)
    assert work.jobs() == sorted([*FEATURES, *trained(), *TABLES])


def test_switching_presets_and_back(work):
    first = work.read("figure1.pdf"), work.read("accuracy.csv")
    write_yaml(work.folder / "other.yaml", {"apc": {"hidden": 5}})
    other = ["--configfile", "other.yaml"]
    make_ahead(work.folder, "other.yaml", studies=["pairs"])
    snakemake(work.folder, "results/accuracy.csv", *other)
    assert not (work.folder / TARGET).exists()  # withdrawn, though it was not asked for
    assert work.read("accuracy.csv") != first[1]

    shutil.rmtree(work.folder / ".snakemake")
    assert work.jobs(dry=False) == TABLES
    assert (work.read("figure1.pdf"), work.read("accuracy.csv")) == first
    assert work.jobs() == []

    runs = pd.read_csv(io.StringIO(speechsyntax("runs", cwd=work.folder).stdout))
    assert set(runs.status) == {"used", "earlier"}
    shutil.rmtree(work.folder / "results/earlier")
    runs = pd.read_csv(io.StringIO(speechsyntax("runs", cwd=work.folder).stdout))
    unused = runs[runs.status == "unused"]
    assert [path.split("/")[2] for path in unused.folder] == ["score_apc", "train_apc"]
    assert json.loads(unused.settings.iloc[-1])["training"]["hidden"] == 5
    assert "Nothing was removed" in speechsyntax("runs", "--remove-unused", cwd=work.folder).stderr
    kept = speechsyntax("runs", "--remove-unused", "--yes", *other, cwd=work.folder)
    assert "Removed 0 folders" in kept.stderr  # what results/ was made from is kept as well
    speechsyntax("runs", "--remove-unused", "--yes", cwd=work.folder)
    is_kept = [(work.folder / path).exists() for path in runs.folder]
    assert is_kept == (runs.status == "used").tolist()
    assert work.stored_jobs() == []


def test_a_run_is_safe_from_an_edited_config_and_from_a_second_run(work):
    """The cluster's own case, in which the job parses the Snakefile again, is in test_slurm.py."""
    work.change(apc__learning_rate=0.25, apc__validation_share=0.3, controls__scorers=[])
    with (work.folder / "Snakefile").open("a") as file:
        file.write('onstart:\n    shell("touch started; until [ -e go ]; do sleep 0.1; done")\n')
    with subprocess.Popen(
        [BIN / "snakemake", "-c1", "results/items.csv"], cwd=work.folder
    ) as first:
        try:
            while not (work.folder / "started").exists():
                assert first.poll() is None
                time.sleep(0.02)
            work.change(apc__learning_rate=0.5)
            assert "cannot be locked" in snakemake(work.folder, TARGET, succeeds=False)
        finally:
            (work.folder / "go").touch()
    assert first.returncode == 0
    records = work.folder.glob("results/store/train_apc/*/settings.json")
    trainings = [json.loads(path.read_text())["settings"]["training"] for path in records]
    assert sorted(training["learning_rate"] for training in trainings) == [0.001, 0.25]
    assert trained()[0] in work.stored_jobs()


def test_broken_files_stop_the_run_and_exclusion_keeps_the_work(work):
    (work.folder / "cds/Home/day0.wav").write_text("<html>")
    output = snakemake(work.folder, TARGET, succeeds=False, lists_jobs=False)
    assert 'exclude: ["Home/day0.cha"]' in output and "Traceback" not in output
    assert "did not finish. See results/store/" in output and "CalledProcessError" not in output
    assert not (work.folder / TARGET).exists()
    work.change(corpora__cds__exclude=["Home/day0.cha"])
    assert work.stored_jobs() == sorted(NEW_DATA)
