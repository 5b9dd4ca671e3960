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
from commands import BIN, ROOT, snakemake, speechsyntax, write_yaml
from workspaces import TARGET

from speechsyntax.io.files import stable_fraction

pytestmark = pytest.mark.workflow
FIGURE = ["figure1 figure1", "publish_figure1"]
TABLES = ["accuracy accuracy", "publish_accuracy", *FIGURE]
SPLIT = ["split cds", "corpora_table corpora", "publish_corpora_table"]
CHECK = ["stimulus_check check", "publish_stimulus_check"]
SEGMENTS, FEATURES = ([f"{rule} cds-000", f"{rule} cds-001"] for rule in ("segments", "features"))


def trained(n=3, seed=0):
    return [
        f"train_apc cds-n{n:02d}-seed{seed}",
        f"score_apc cds-apc-n{n:02d}-seed{seed}-syntactic-dev",
    ]


def copied(n=3):
    return [f"score_control cds-copy-n{n:02d}-syntactic-dev"]


NEW_DATA = [*SPLIT, *trained(), *copied(), *TABLES]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"apc__n": [3, 5]}, [*trained(5), *copied(5), *TABLES]),
        ({"apc__seeds": [0, 1]}, [*trained(seed=1), *TABLES]),
        ({"apc__learning_rate": 0.01}, [*trained(), *TABLES]),
        ({"apc__layers": 8, "apc__hidden": 1}, [*trained(), *TABLES]),  # the two values swapped
        ({"features__mels": 40}, [*FEATURES, "stimuli syntactic-dev", *CHECK, *NEW_DATA]),
        ({"corpora__cds__trimming__roles": ["Mother"]}, [*SEGMENTS, *FEATURES, *NEW_DATA]),
        ({"corpora__cds__exclude": ["Home/day1.cha"]}, NEW_DATA),
        ({"scoring__reduction": "sum"}, [trained()[1], *copied(), *TABLES]),
        ({"figures__font_size": 11}, FIGURE),
        ({"compute__threads": 2, "compute__memory_gb": 3}, []),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_changed_setting(work, changes, expected):
    work.change(**changes)
    assert work.jobs() == sorted(expected)


def test_adding_or_editing_a_recording_recomputes_one_shard(work):
    def with_shard_of(name):
        shard = int(stable_fraction(name) * 2)
        return sorted([SEGMENTS[shard], FEATURES[shard], *NEW_DATA])

    sounds.write_recording(work.folder / "cds/Home/new.cha", 9)
    assert work.jobs() == with_shard_of("Home/new.cha")
    (work.folder / "cds/Home/new.cha").unlink()
    sounds.write_sound(work.folder / "cds/Home/day0.wav", sounds.babble(6, 77))  # the same size
    assert work.jobs() == with_shard_of("Home/day0.cha")


def test_touching_moving_or_losing_snakemakes_records_reruns_nothing(work):
    code = [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/**/*.smk")]
    dates = {path: path.stat() for path in code}
    try:
        # In reverse, so that inputs become newer than their outputs, as a copy can leave them.
        own = sorted(work.folder.rglob("*.*"), key=lambda path: -path.stat().st_mtime_ns)
        for place, path in enumerate([*own, work.folder / "Snakefile", *code]):
            os.utime(path, ns=(time.time_ns() + place,) * 2)
        (work.folder / "cds/.DS_Store").touch()
        assert work.jobs() == []
    finally:
        for path, status in dates.items():
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    shutil.rmtree(work.folder / ".snakemake")
    (work.folder / "cds").rename(work.folder / "moved")
    work.change(corpora__cds__path="moved")
    assert work.jobs() == []
    work.change(corpora__cds__path="moved", apc__learning_rate=0.01)
    assert work.jobs() == sorted([*trained(), *TABLES])


def test_removed_features_are_rebuilt_only_when_they_are_needed(work):
    shutil.rmtree(work.folder / "results/store/features")
    work.change(figures__font_size=9)
    assert work.jobs() == FIGURE
    work.change(apc__learning_rate=0.01)
    assert set(FEATURES) < set(work.jobs())


def test_switching_presets_and_back(work):
    first = work.read("figure1.pdf"), work.read("accuracy.csv")
    write_yaml(work.folder / "other.yaml", {"apc": {"hidden": 5}})
    other = ["--configfile", "other.yaml"]
    snakemake(work.folder, "results/accuracy.csv", *other)
    assert not (work.folder / TARGET).exists()  # withdrawn, though it was not asked for
    snakemake(work.folder, TARGET, *other)
    assert work.read("figure1.pdf") != first[0]

    shutil.rmtree(work.folder / ".snakemake")
    assert work.jobs(dry=False) == ["publish_accuracy", "publish_figure1"]
    assert (work.read("figure1.pdf"), work.read("accuracy.csv")) == first
    assert work.jobs() == []

    runs = pd.read_csv(io.StringIO(speechsyntax("runs", cwd=work.folder).stdout))
    assert set(runs.status) == {"used", "earlier"}
    shutil.rmtree(work.folder / "results/earlier")
    runs = pd.read_csv(io.StringIO(speechsyntax("runs", cwd=work.folder).stdout))
    unused = runs[runs.status == "unused"]
    assert [path.split("/")[2] for path in unused.folder] == [
        "accuracy",
        "figure1",
        "score_apc",
        "train_apc",
    ]
    assert json.loads(unused.settings.iloc[-1])["training"]["hidden"] == 5
    assert "Nothing was removed" in speechsyntax("runs", "--remove-unused", cwd=work.folder).stderr
    kept = speechsyntax("runs", "--remove-unused", "--yes", *other, cwd=work.folder)
    assert "Removed 0 folders" in kept.stderr  # what results/ was made from is kept as well
    speechsyntax("runs", "--remove-unused", "--yes", cwd=work.folder)
    assert [(work.folder / path).exists() for path in runs.folder] == (
        runs.status == "used"
    ).tolist()
    assert work.jobs() == []


def test_a_foreign_or_edited_result_is_replaced_and_kept_aside(work):
    original = work.read("figure1.pdf")
    (work.folder / TARGET).write_text("my own")
    assert work.jobs(dry=False) == ["publish_figure1"]
    assert work.read("figure1.pdf") == original
    assert [path.read_text() for path in work.folder.glob("results/replaced/*")] == ["my own"]


def test_a_config_edited_while_a_job_waits_changes_nothing(work):
    """The cluster's own case, in which the job parses the Snakefile again, is in test_slurm.py."""
    work.change(apc__learning_rate=0.25, apc__validation_share=0.3)
    with subprocess.Popen(
        [BIN / "snakemake", "-c1", "results/accuracy.csv"], cwd=work.folder
    ) as running:
        while running.poll() is None and len(list(work.folder.glob("results/store/split/*"))) < 2:
            time.sleep(0.02)
        work.change(apc__learning_rate=0.5)
    assert running.returncode == 0
    records = [
        json.loads(p.read_text())
        for p in work.folder.glob("results/store/train_apc/*/settings.json")
    ]
    assert sorted(record["settings"]["training"]["learning_rate"] for record in records) == [
        0.001,
        0.25,
    ]
    assert trained()[0] in work.jobs()


def test_broken_files_stop_the_run_and_exclusion_keeps_the_work(work):
    (work.folder / "cds/Home/day0.wav").write_text("<html>")
    output = snakemake(work.folder, TARGET, succeeds=False)
    assert 'exclude: ["Home/day0.cha"]' in output and "Traceback" not in output
    assert not (work.folder / TARGET).exists()
    work.change(corpora__cds__exclude=["Home/day0.cha"])
    assert work.jobs() == sorted(NEW_DATA)
