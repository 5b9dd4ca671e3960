"""What a person sees of a run, on a toy that is laid out like the workflow."""

import json
import logging
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from speechsyntax.display import TOUCH, Job, outcome, seconds_left, status
from speechsyntax.io import progress
from speechsyntax.io.files import write_json
from speechsyntax.io.progress import Reported, last_reported, roughly
from speechsyntax.store.layout import WORKSPACE

SNAKEFILE = """
from speechsyntax import display

display.PURPOSES["train_apc"] = "Train on one corpus."
display.FIRST_PAUSE = config.get("pause", 15)
MODEL = "results/store/train_apc/n{n}-0123456789/provenance.json"

rule all:
    input: "results/figure1.pdf"

rule train_apc:
    output: MODEL
    threads: 2
    resources: gpu=1
    shell: "echo began >> $(dirname {output})/log.txt; sleep 0.3; cp record.json {output}"

rule tables:
    input: expand(MODEL, n=[1, 2])
    output: "results/accuracy.csv", "results/means.csv", "results/details/accuracy.csv"
    shell: "touch {output}"

rule figure1:
    input: "results/means.csv"
    output: "results/figure1.pdf", "results/provenance/figure1.json"
    shell: "touch {output}"

rule score:
    output: "results/store/score/{end}-0123456789/provenance.json"
    shell:
        "[ {wildcards.end} = killed ] && kill -9 $$; sleep 0.1; echo Lower n. >&2;"
        "echo The job failed. >> $(dirname {output})/log.txt; exit 1"

rule broken:
    output: "broken.txt"
    shell: "exit 7"

rule mine:
    output: "mine.txt"
    run: Path(output[0]).touch()

onsuccess:
    logger.warning("My own warning.")
"""


@pytest.fixture
def snakemake(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    write_json(tmp_path / "record.json", {"seconds": 600})
    shutil.copytree(WORKSPACE / "profiles", tmp_path / "profiles")

    def run(*arguments, succeeds=True):
        command = [sys.executable, "-m", "snakemake", *arguments, "-c2", "--scheduler=greedy"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (ran.returncode == 0) == succeeds, ran.stderr
        assert "Logging error" not in ran.stderr
        return ran

    return run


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


def test_a_rules_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [Path(f"results/store/train_apc/n{n}-key/provenance.json") for n in range(2)]
    jobs = [Job("train_apc", files[:1], state="done", seconds=600)]
    assert status(jobs, planned=3, now=0) is None
    jobs.append(Job("train_apc", files[1:], started=600))
    queued = "train_apc: 1 of 3 done, 1 waiting to start"
    assert status(jobs, planned=3, now=900) == queued
    log = files[1].with_name("log.txt")
    log.parent.mkdir(parents=True)
    log.touch()
    assert status(jobs, planned=3, now=900) == "train_apc: 1 of 3 done, about 15 min left"
    os.utime(log, (0, 599))  # from an earlier attempt
    assert status(jobs, planned=3, now=900) == queued
    assert [roughly(s) for s in (2, 54, 56, 5400, 360_000)] == [
        "10 s", "50 s", "1 min", "1.5 h", "100 h"
    ]  # fmt: skip


def test_the_report_leads_and_a_missing_file_is_not_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [Path("results", name) for name in ("report.html", "a.csv", "temporary.csv")]
    files[0].parent.mkdir()
    files[0].touch(), files[1].touch()
    jobs = [Job(file.stem, [file]) for file in files]
    assert outcome(jobs) == "Open results/report.html\nNew in results/: a.csv."


def test_each_way_to_ask_for_a_touch_is_known():
    for words in ("--touch", "-t -c1", "-Ft", "--executor touch", "--executor=touch"):
        assert TOUCH.search(f"snakemake {words}")
    assert not TOUCH.search("snakemake touch --default-target --until touch -c2 a-t")


@pytest.mark.workflow
def test_a_dry_run_fits_on_a_screen_and_can_list_its_jobs(snakemake, tmp_path):
    assert snakemake("-n", "--logger-speechsyntax-jobs", "jobs").stdout.splitlines() == [
        "5 jobs to run.",
        "   2 train_apc",
        "Trains: n1, n2.",
        "Gives, in results/: figure1.pdf, accuracy.csv, means.csv.",
        "This was a dry run. Add -p to see each job, and why it would run.",
    ]
    jobs = [json.loads(line) for line in (tmp_path / "jobs").read_text().splitlines()]
    assert [job["rule"] for job in jobs] == ["train_apc", "train_apc", "tables", "figure1", "all"]
    assert jobs[0]["threads"] == 2 and jobs[0]["resources"]["gpu"] == 1
    assert jobs[3]["output"][0] == "results/figure1.pdf"


@pytest.mark.workflow
def test_a_run_names_its_rules_and_only_the_results_that_it_made(snakemake, tmp_path):
    ran = snakemake("--config", "pause=0.1")
    lines = ran.stderr.splitlines()[1:]  # after Snakemake's line on the profile
    assert lines[0] == "5 jobs to run. Add -p to see each of them." and not ran.stdout
    assert lines[1].endswith("  0/5  train_apc: Train on one corpus.")
    assert "  1/5  train_apc: 1 of 2 done, about 10 min left" in ran.stderr
    assert lines[-3] == "My own warning." and "input:" not in ran.stderr
    assert lines[-2].startswith("Done in 0:00:") and lines[-2].endswith("Open results/figure1.pdf")
    assert lines[-1] == "New in results/: accuracy.csv, means.csv."
    assert "rule train_apc:" in max(tmp_path.glob(".snakemake/log/*")).read_text()

    assert snakemake().stderr.splitlines()[-1].startswith("Nothing to be done")
    assert "Open" not in snakemake("--touch", "--forceall").stderr
    until = snakemake("--forceall", "--until", "train_apc", "-p").stderr
    assert "Done in" in until and "Open" not in until and "New in" not in until
    assert "rule train_apc:" in until and "cp record.json" in until


@pytest.mark.workflow
def test_snakemake_explains_only_the_failures_that_did_not_explain_themselves(snakemake, tmp_path):
    orderly, killed = (f"results/store/score/{end}-0123456789/" for end in ("orderly", "killed"))
    (tmp_path / killed).mkdir(parents=True)
    (tmp_path / killed / "log.txt").write_text("An earlier attempt failed.\n")
    targets = [f"{orderly}provenance.json", f"{killed}provenance.json", "broken.txt"]
    shown = snakemake(*targets, "mine.txt", "--keep-going", succeeds=False).stderr
    assert "Lower n." in shown and f"score orderly did not finish. See {orderly}log.txt" in shown
    assert "SIGKILL" in shown and "score killed did not finish.\n" in shown
    assert "exit status 7" in shown and "broken did not finish." in shown
    assert shown.count("RuleException") == 2 and shown.count("did not finish") == 3
    assert shown.endswith("the same command goes on from there.\n") and "Done" not in shown
    # A `run:` rule starts a second Snakemake, which must not show a run of its own.
    assert (tmp_path / "mine.txt").exists() and shown.count("to run.") == 1


@pytest.mark.workflow
def test_a_graph_has_stdout_to_itself(snakemake):
    graph = snakemake("--rulegraph", "-n").stdout
    assert graph.startswith("digraph") and graph.rstrip().endswith("}")
