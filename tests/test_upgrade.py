"""A workspace made by the released code goes on under today's."""

import json
import signal

import pandas as pd
import pytest
from commands import interrupted, jobs_in, replace_snakefile, small_workspace, snakemake, write_yaml
from release import COMMIT

pytestmark = pytest.mark.workflow
TARGET = "results/figure1.pdf"
LONGER = ["--configfile", "longer.yaml"]


def stored_work(folder):
    patterns = ("features/*/frames.bin", "train_apc/*/model.pt", "score_*/*/scores.txt")
    files = [file for pattern in patterns for file in folder.glob(f"results/store/{pattern}")]
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def accuracies(folder):
    table = pd.read_csv(folder / "results/accuracy.csv")
    return table[["corpus", "scorer", "n", "seed", "split", "phenomenon", "pairs", "accuracy"]]


def test_a_released_workspace_keeps_its_work_and_resumes_its_training(tmp_path, released):
    small_workspace(tmp_path, released)
    write_yaml(tmp_path / "longer.yaml", {"corpora": {"cds": {"epochs": 150}}})
    snakemake(tmp_path, TARGET, env=released)
    before, work = accuracies(tmp_path), stored_work(tmp_path)
    (finished,) = tmp_path.glob("results/store/train_apc/*")
    assert json.loads((finished / "provenance.json").read_text())["commit"] == COMMIT
    second_snapshot = "results/store/train_apc/*/snapshots/step0000100.pt"
    interrupted(tmp_path, TARGET, *LONGER, once=second_snapshot, by=signal.SIGTERM, env=released)
    (state,) = tmp_path.glob("results/store/train_apc/*/state.pt")

    replace_snakefile(tmp_path)
    rules = {job.split()[0] for job in jobs_in(snakemake(tmp_path, TARGET))}
    assert not rules & {"segments", "features", "split", "stimuli", "train_apc", "score_apc"}
    pd.testing.assert_frame_equal(accuracies(tmp_path), before)
    assert stored_work(tmp_path) == work

    snakemake(tmp_path, "results/accuracy.csv", *LONGER, "--rerun-incomplete")
    first, resumed = json.loads((state.parent / "training.json").read_text())["attempts"]
    assert first["from_step"] == 0 and 100 <= resumed["from_step"] < 600
    assert set(tmp_path.glob("results/store/train_apc/*")) == {finished, state.parent}
