"""What a person sees of a run."""

import logging
import os
import time

import pytest
from commands import snakemake, speechsyntax
from workspaces import TARGET

from speechsyntax.display.jobs import PlannedJob, seconds_left, status
from speechsyntax.io import progress
from speechsyntax.io.progress import Reported, last_reported, roughly


def test_progress_is_read_back_from_the_log(tmp_path, monkeypatch, caplog):
    clock = iter([0, 4000])
    caplog.set_level(logging.INFO)
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", lambda: next(clock))
        progress.Progress(9000, "steps on cpu", first=1000).report(3000, "loss 0.5")
    log = tmp_path / "log.txt"
    log.write_text(
        f"[a b] 1 of 2 files after 0:00:01, 0:00:01 left\n[a b] {caplog.messages[0]}\n[a b] hello\n"
    )
    os.utime(log, (0, time.time() - 1000))
    assert last_reported(log) == (
        "3,000 of 9,000 steps on cpu",
        pytest.approx(11_000, abs=30),
        16_000,
    )
    assert last_reported(tmp_path / "none.txt") is None


@pytest.mark.parametrize(
    ("finished", "running", "waiting", "expected"),
    [
        ([], [(5, None)], 3, None),
        ([], [(10, Reported("", 30, 40))], 0, 30),
        ([], [(10, Reported("", 30, 40))], 2, 110),
        ([20, 20], [(5, None), (15, None)], 4, 50),
        ([20], [(90, None)], 0, 0),
        ([], [(10, Reported("", 90, 100))] * 30, 1, 100),
        ([], [(9999, Reported("", 9, 10))] * 2, 30, 159),  # after long in a queue
        ([20], [], 4, None),
    ],
)
def test_the_time_left(finished, running, waiting, expected):
    assert seconds_left(finished, running, waiting) == expected


def test_a_stages_line(tmp_path):
    jobs = [PlannedJob(n, "train_apc", "", tmp_path / f"n{n}-key") for n in range(3)]
    assert status(jobs, now=0) is None
    jobs[0].state, jobs[0].seconds, jobs[1].state, jobs[1].started = "done", 600, "started", 600
    assert status(jobs, now=900) == "train_apc: 1 of 3 done, 1 waiting to start"
    jobs[1].folder.mkdir()
    (jobs[1].folder / "log.txt").touch()
    assert status(jobs, now=900) == "train_apc: 1 of 3 done, about 15 min left"
    assert [roughly(s) for s in (2, 54, 56, 5400, 360_000)] == [
        "10 s", "50 s", "1 min", "1.5 h", "100 h"
    ]  # fmt: skip


@pytest.mark.workflow
def test_a_dry_run_fits_on_a_screen(tmp_path):
    speechsyntax("init", tmp_path)
    lines = snakemake(tmp_path, "-n", lists_jobs=False).splitlines()
    assert len(lines) <= 24 and max(map(len, lines[1:])) <= 80
    assert {"10 train_apc", "1 train_gan"} <= {
        " ".join(line.split()[at : at + 2]) for line in lines for at in (0, 2, 4)
    }


@pytest.mark.workflow
def test_a_run_names_its_stages_its_result_and_its_failure(work):
    def run(succeeds=True):
        return snakemake(work.folder, TARGET, lists_jobs=False, succeeds=succeeds)

    assert run().splitlines()[-1].startswith("Nothing to be done")

    work.change(apc__n=[100])
    output = run(succeeds=False)
    assert "Lower " in output and "did not finish. See results/store/" in output
    assert "CalledProcessError" not in output and "input:" not in output

    work.change(apc__n=[2])
    output = run()
    assert "train_apc: Train on one corpus" in output and f"Open {TARGET}" in output
    assert len(output.splitlines()) < 20 and "device cpu" not in output
    assert "device cpu" in work.stored("train_apc/*n02*/log.txt").read_text()
    assert "rule train_apc:" in max(work.folder.glob(".snakemake/log/*")).read_text()


@pytest.mark.workflow
def test_a_users_own_rules_run_and_a_killed_job_is_named(work):
    with (work.folder / "Snakefile").open("a") as file:
        file.write('rule mine:\n    output: "x_{k}.txt"\n    shell: "touch {output}"\n')
        file.write('rule killed:\n    output: "y.txt"\n    shell: "kill -9 $$"\n')
    assert "Open x_1.txt" in snakemake(work.folder, "x_1.txt", lists_jobs=False)
    assert "SIGKILL" in snakemake(work.folder, "y.txt", lists_jobs=False, succeeds=False)


@pytest.mark.workflow
def test_no_result_is_announced_that_these_settings_did_not_make(work):
    work.change(apc__n=[2], controls__scorers=["copy"])
    assert "Open" not in snakemake(work.folder, TARGET, "--touch", lists_jobs=False)
    assert "Open" not in snakemake(
        work.folder, TARGET, "--until", "score_control", lists_jobs=False
    )
