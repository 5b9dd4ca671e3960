"""What is in results/ and in the store follows the present files, whatever was done before."""

import json
import os
import shutil

import pandas as pd
import pytest
import sounds
from commands import snakemake
from workspaces import TARGET

pytestmark = pytest.mark.workflow
TABLES = ["accuracy accuracy", "figure1 figure1", "publish_accuracy", "publish_figure1"]
SCORED = "score_apc cds-apc-n03-seed0-syntactic-dev"


def accuracy(work, scorer="apc"):
    table = pd.read_csv(work.folder / "results/accuracy.csv")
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

    assert work.jobs() == []
    keeping_dates(swap)
    assert set(work.jobs()) > {"stimuli syntactic-dev", SCORED, *TABLES}
    keeping_dates(swap)
    assert work.jobs() == []
    keeping_dates(lambda: sounds.write_sound(first, sounds.babble(0.4, 999)))
    assert set(work.jobs()) > {"stimuli syntactic-dev", SCORED, *TABLES}


def spoil_scores(work):
    """As if the scoring code had had a fault, which a forced run is to mend."""
    scores = work.stored("score_apc/*/scores.txt")
    scores.write_text("".join(f"{line.split()[0]} 0\n" for line in scores.read_text().splitlines()))


def test_a_forced_job_reaches_the_results_even_if_its_run_stops_halfway(work):
    right = accuracy(work)
    spoil_scores(work)
    os.utime(work.stored("accuracy/*/provenance.json"))  # newer than the figure, as after a copy
    assert work.jobs("--forcerun", "accuracy", dry=False) == TABLES
    assert set(accuracy(work)) == {0.5} != set(right)

    assert work.jobs("--forcerun", "score_apc", "--until", "score_apc", dry=False) == [SCORED]
    assert not (work.folder / TARGET).exists()
    assert work.jobs(dry=False) == TABLES
    assert accuracy(work).equals(right) and work.jobs() == []


def test_forced_features_keep_a_model_unless_they_come_out_otherwise(work):
    model = work.stored("train_apc/*/model.pt")
    weights, provenance = model.read_bytes(), model.with_name("provenance.json").read_text()
    snakemake(work.folder, TARGET, "--forcerun", "features", "--until", "train_apc")
    assert (model.read_bytes(), model.with_name("provenance.json").read_text()) == (
        weights,
        provenance,
    )

    frames = min(work.folder.glob("results/store/features/*/frames.bin"))
    frames.write_bytes(bytes(frames.stat().st_size))
    snakemake(work.folder, TARGET, "--forcerun", "split", "--until", "train_apc")
    assert model.read_bytes() != weights
    assert work.stored("train_apc/*/earlier-*/model.pt").read_bytes() == weights
    assert SCORED in work.jobs()


def test_forcing_reaches_past_removed_features(work):
    shutil.rmtree(work.folder / "results/store/features")
    snakemake(work.folder, TARGET, "--forcerun", "segments", "--until", "segments")
    assert {"train_apc cds-n03-seed0", SCORED} < set(work.jobs())


def test_features_made_again_with_other_rounding_cost_no_training(work):
    model, split = work.stored("train_apc/*/model.pt"), work.stored("split/*/split.json")
    weights, summary = model.read_bytes(), json.loads(split.read_text())
    summary["mean"][0] += 1e-5
    split.write_text(json.dumps(summary))
    model.with_name("provenance.json").unlink()  # as Snakemake does after a need is made again
    snakemake(work.folder, TARGET, "--until", "train_apc")
    assert model.read_bytes() == weights and model.with_name("provenance.json").exists()


def test_a_stray_file_in_a_corpus_is_counted_and_leaves_the_accuracies_alone(work):
    (work.folder / "cds/slurm-1.out").touch()
    assert "accuracy accuracy" not in work.jobs(dry=False)
    table = pd.read_csv(work.folder / "results/corpora.csv").dropna(subset="files")
    assert dict(zip(table.reason.fillna(table.status), table.files, strict=True)) == {
        "not read: .out": 1,
        "total kept": 8,
        "total dropped": 1,
    }


def test_removing_a_trainings_folder_repeats_it_and_what_followed_under_any_config(work):
    right = accuracy(work)
    work.change(scoring__reduction="sum")
    snakemake(work.folder, "results/accuracy.csv")
    shutil.rmtree(work.stored("train_apc/*"))
    work.change()
    assert work.jobs(dry=False) == sorted(["train_apc cds-n03-seed0", SCORED, *TABLES])
    assert accuracy(work).equals(right) and work.jobs() == []
    work.change(scoring__reduction="sum")
    assert SCORED in work.jobs()


def test_other_settings_files_go_even_if_nothing_else_is_to_be_done(work):
    work.change(figures__font_size=11)
    snakemake(work.folder, "results/accuracy.csv")
    assert not (work.folder / TARGET).exists() and accuracy(work).size
    assert "Nothing to be done" in snakemake(work.folder, "results/accuracy.csv")


def test_a_missing_snapshot_is_named_and_never_left_out_of_figure2(work):
    work.stored("train_apc/*/snapshots/step0000004.pt").unlink()
    output = snakemake(work.folder, "results/figure2.pdf", succeeds=False)
    assert "lacks the snapshots of step 4" in output and "Traceback" not in output
    assert work.jobs() == []


def test_a_file_missing_from_the_store_is_named_with_the_way_out(work):
    model = work.stored("train_apc/*/model.pt")
    model.unlink()
    output = snakemake(work.folder, TARGET, "--forcerun", "score_apc", succeeds=False)
    assert f"is missing. Remove {model.parent.relative_to(work.folder)} " in output
    assert "Traceback" not in output


def test_the_litter_of_macos_in_the_store_is_passed_over(work):
    for path in list((work.folder / "results").rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\x16\7\xff")
    os.utime(work.folder / "cds/Home/day0.wav")
    assert work.jobs("--forcerun", "figure1", dry=False) == ["figure1 figure1", "publish_figure1"]
    assert json.loads(work.read("provenance/figure1.pdf.json"))["files"] == ["figure1.pdf"]
