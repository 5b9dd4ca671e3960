"""A slip at the command line costs no result and no training."""

import json
import re
import shutil
import signal

import pytest
from commands import interrupted, snakemake, speechsyntax
from workspaces import TARGET

pytestmark = pytest.mark.workflow


def test_a_forgotten_configfile_loses_nothing(work):
    before = {p.name: p.read_bytes() for p in work.folder.glob("results/*.*")}
    model = work.stored("train_apc/*/model.pt")
    work.change(corpora__cds__exclude=["Home/day1.cha"])  # stands for the other config
    output = snakemake(work.folder, "results/corpora.csv")
    (said,) = re.findall(r"^Moved .* to (results/earlier/[\d-]+)/: figure1.pdf.*$", output, re.M)
    assert {p.name: p.read_bytes() for p in (work.folder / said).glob("*.*")} == before

    kept = (work.folder / said).rename(work.folder / "results/for-the-paper")
    removal = speechsyntax("runs", "--remove-unused", "--yes", cwd=work.folder)
    assert "Removed 0 folders" in removal.stderr and "results/for-the-paper" in removal.stderr
    assert model.exists()
    shutil.rmtree(kept)
    speechsyntax("runs", "--remove-unused", "--yes", cwd=work.folder)
    assert not model.exists()


def test_ctrl_c_saves_the_training(work):
    work.change(corpora__cds__epochs=200)
    snapshot = "results/store/train_apc/*/snapshots/step0000100.pt"
    output = interrupted(work.folder, TARGET, once=snapshot, by=signal.SIGINT)
    step = int(re.search(r"Stopped by SIGINT; step (\d+) is saved", output)[1])
    assert "Traceback" not in output
    training = work.stored("train_apc/*/state.pt").parent
    snakemake(work.folder, TARGET, "--until", "train_apc")
    attempts = json.loads((training / "training.json").read_text())["attempts"]
    assert [attempt["from_step"] for attempt in attempts] == [0, step]
