"""What is in results/ and in the store follows the present files, whatever was done before."""

import json
import os
import shutil

import pandas as pd
import pytest
import sounds
from commands import jobs_in, snakemake
from plans import plan_in
from workspaces import TARGET

pytestmark = pytest.mark.workflow
TABLE = "results/accuracy.csv"
TRAINED, SCORED = "train_apc cds-n03-seed0", "score_apc cds-apc-n03-seed0-syntactic-dev"


def accuracy(work, scorer="apc"):
    table = pd.read_csv(work.folder / TABLE)
    return table[table.scorer == scorer].set_index("phenomenon").accuracy


def test_a_swap_or_an_edit_that_keeps_sizes_and_dates_is_seen(work):
    first, second = (work.folder / f"babyslm/dev/The_a0_w0_{voice}.wav" for voice in "BI")

    def keeping_dates(change):
        dates = {path: path.stat().st_mtime_ns for path in (first, second)}
        change()
        for path, date in dates.items():
            os.utime(path, ns=(date, date))

    def swap():
        spare = first.rename(work.folder / "spare")
        second.rename(first)
        spare.rename(second)

    assert work.stored_jobs() == []
    keeping_dates(swap)
    assert set(work.stored_jobs()) > {"stimuli syntactic-dev", SCORED}
    keeping_dates(swap)
    assert work.stored_jobs() == []
    keeping_dates(lambda: sounds.write_sound(first, sounds.babble(0.4, 999)))
    assert set(work.stored_jobs()) > {"stimuli syntactic-dev", SCORED}
    shutil.rmtree(work.folder / "results/store/_inputs")
    assert set(work.stored_jobs()) > {"stimuli syntactic-dev", SCORED}


def test_a_forced_job_reaches_the_results_even_if_its_run_stops_halfway(work, own_code):
    right, (package, env) = accuracy(work), own_code
    stored = package / "stimuli/stored.py"  # as if it had had a fault
    stored.write_text(stored.read_text().replace("{name} {score!r}", "{name} 0"))
    forced = ["--forcerun", "score_apc"]
    assert jobs_in(snakemake(work.folder, TABLE, *forced, env=env)) == ["accuracy", SCORED]
    assert set(accuracy(work)) == {0.5} != set(right) and not (work.folder / TARGET).exists()

    assert jobs_in(snakemake(work.folder, TABLE, *forced, "--until", "score_apc")) == [SCORED]
    assert jobs_in(snakemake(work.folder, TABLE)) == ["accuracy"]
    assert accuracy(work).equals(right)


def test_forced_data_keeps_a_model_unless_it_comes_out_otherwise(work):
    model = work.stored("train_apc/*/model.pt")
    weights, provenance = model.read_bytes(), model.with_name("provenance.json").read_text()
    snakemake(work.folder, TARGET, "--forcerun", "split", "--until", "train_apc")
    assert model.read_bytes() == weights and work.stored_jobs() == []
    assert json.loads(model.with_name("provenance.json").read_text()) == json.loads(provenance)

    frames = min(work.folder.glob("results/store/features/*/frames.bin"))
    frames.write_bytes(bytes(frames.stat().st_size))
    snakemake(work.folder, TARGET, "--forcerun", "split", "--until", "train_apc")
    assert model.read_bytes() != weights
    assert work.stored("train_apc/*/earlier-*/model.pt").read_bytes() == weights
    assert SCORED in work.stored_jobs()


def test_a_stray_file_in_a_corpus_is_counted_and_leaves_the_accuracies_alone(work):
    before = plan_in(work.folder).manifests["pairs"].digest
    (work.folder / "cds/slurm-1.out").touch()
    assert jobs_in(snakemake(work.folder, "results/corpora.csv")) == ["corpora_table"]
    assert plan_in(work.folder).manifests["pairs"].digest == before and accuracy(work).size
    table = pd.read_csv(work.folder / "results/corpora.csv").dropna(subset="files")
    assert dict(zip(table.reason.fillna(table.status), table.files, strict=True)) == {
        "not read: .out": 1,
        "total kept": 8,
        "total dropped": 1,
    }


def test_removing_a_trainings_folder_repeats_it_and_what_followed(work):
    right = accuracy(work)
    shutil.rmtree(work.stored("train_apc/*"))
    assert jobs_in(snakemake(work.folder, TABLE)) == ["accuracy", SCORED, TRAINED]
    assert accuracy(work).equals(right) and work.stored_jobs() == []


def test_other_settings_files_go_even_if_nothing_else_is_to_be_done(work):
    work.change(figures__font_size=11)
    snakemake(work.folder, TABLE)
    assert not (work.folder / TARGET).exists() and accuracy(work).size
    assert "Nothing to be done" in snakemake(work.folder, TABLE)
    output = snakemake(work.folder, "results/variants.pdf", succeeds=False)
    assert "needs variants" in output and "Traceback" not in output


@pytest.mark.parametrize("is_foreign", [False, True], ids=["edited", "foreign"])
def test_a_result_that_no_job_made_is_replaced_and_kept_aside(work, is_foreign):
    original = work.read("accuracy.csv")
    (work.folder / TABLE).write_text("my own")
    if is_foreign:
        (work.folder / "results/provenance/accuracy.csv.json").unlink()
    assert jobs_in(snakemake(work.folder, TABLE)) == ["accuracy"]
    assert work.read("accuracy.csv") == original
    (aside,) = work.folder.glob("results/earlier/*/accuracy.csv")
    assert aside.read_text() == "my own"


def test_a_missing_snapshot_is_named_and_never_left_out_of_figure2(work):
    work.stored("train_apc/*/snapshots/step0000004.pt").unlink()
    output = snakemake(work.folder, "results/figure2.pdf", succeeds=False)
    assert "lacks the snapshots of step 4" in output and "Traceback" not in output
    assert work.stored_jobs() == []


def test_a_file_missing_from_the_store_is_named_with_the_way_out(work):
    scores = work.stored("score_apc/*/scores.txt")
    scores.unlink()
    output = snakemake(work.folder, TABLE, "--forcerun", "accuracy", succeeds=False)
    assert f"is missing. Remove {scores.parent.relative_to(work.folder)} " in output
    frames = work.stored("stimuli/*/names.json")
    frames.unlink()
    output += snakemake(work.folder, TABLE, "--forcerun", "score_control", succeeds=False)
    assert f"is missing. Remove {frames.parent.relative_to(work.folder)} " in output
    assert "Traceback" not in output


def test_the_litter_of_macos_in_the_store_is_passed_over(work):
    for path in list((work.folder / "results").rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\x16\7\xff")
    os.utime(work.folder / "cds/Home/day0.wav")
    assert work.jobs("--forcerun", "accuracy", dry=False) == ["accuracy"]
    assert json.loads(work.read("provenance/accuracy.csv.json"))["files"][0] == "accuracy.csv"
