"""`speechsyntax doctor` finds what would stop a run, and its estimates follow the real thing."""

import errno
import fcntl
import json
import re
import shutil
from types import SimpleNamespace

import cluster
import numpy as np
import pytest
import sounds
from commands import BIN, ROOT, small_workspace, speechsyntax, write_yaml

from speechsyntax.config.loading import merged
from speechsyntax.config.schema import Compute
from speechsyntax.doctor import checkup, corpus_sizes, costs, gpu_hours, jobs, rehearsal
from speechsyntax.io import machine
from speechsyntax.plan.config import load_config
from speechsyntax.plan.studies import Plan
from speechsyntax.store.layout import is_training
from speechsyntax.store.steps import Step, with_upstream

CPU = Compute(device="cpu")


def planned(*files):
    """All steps but the twins', which the default target leaves out."""
    manifests = Plan(load_config(merged(list(files)))).manifests
    steps = (step for name in manifests.keys() - {"twins"} for step in manifests[name].steps)
    return list(with_upstream(steps).values())


def of_rule(steps, rule):
    return [step for step in steps if step.rule == rule]


@pytest.mark.workflow
def test_the_estimates_match_a_real_run(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_workspace(tmp_path)
    steps = planned(tmp_path / "config.yaml")
    (training,), (split,) = of_rule(steps, "train_apc"), of_rule(steps, "split")
    (real,) = finished[0].glob("results/store/train_apc/*")
    (summary,) = finished[0].glob("results/store/split/*/split.json")
    summary = json.loads(summary.read_text())

    size = corpus_sizes.size_of(split)
    assert size.utterances == summary["utterances"]
    assert size.hours == pytest.approx(summary["hours"], rel=0.01)
    assert rehearsal.steps_of(training) == json.loads((real / "training.json").read_text())["steps"]
    found = rehearsal.rehearse(training, CPU, seconds=60)
    assert found.share == 1 and found.seconds_a_step > 0
    assert found.model_bytes == pytest.approx((real / "model.pt").stat().st_size, rel=0.25)
    features = sum(
        f.stat().st_size for f in finished[0].glob("results/store/features/*/frames.bin")
    )
    assert costs.bytes_by_kind([split, *split.all_needs], {})["features"] == pytest.approx(
        features, rel=0.05
    )


def test_audio_without_annotations_is_measured_by_its_headers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, seconds in enumerate((1, 2.5, 5)):
        sounds.write_sound(tmp_path / "own" / f"{number}.wav", sounds.tone(seconds))
    (tmp_path / "own/broken.wav").write_text("no audio")
    own = {"kind": "folder", "path": "own", "piece_seconds": 2}
    write_yaml(tmp_path / "config.yaml", {"corpora": {"own": own}, "apc": {"n": [3]}})
    (split,) = of_rule(planned(tmp_path / "config.yaml"), "split")
    assert sorted(corpus_sizes.size_of(split).seconds) == pytest.approx([0.5, 1, 1, 2, 2, 2])


def test_the_papers_librispeech_needs_no_download_to_be_sized(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_yaml(tmp_path / "mine.yaml", {"corpora": {"childes": None}, "gan": None})
    steps = planned(
        ROOT / "config.yaml", ROOT / "workflow/presets/paper.yaml", tmp_path / "mine.yaml"
    )
    training = next(s for s in of_rule(steps, "train_apc") if s.label.startswith("librispeech"))
    assert rehearsal.steps_of(training) == pytest.approx(25 * 281_000 / 256, rel=0.01)
    kinds = costs.bytes_by_kind(steps, {})
    assert kinds["features"] == pytest.approx(960 * 58e6 + 10e9, rel=0.02)

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100e9))
    assert costs.check_space(kinds, tmp_path).verdict == "PROBLEM"


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "PROBLEM"),
        ({"expected_hours": 0.001}, "ok"),
        ({"hours": [0.0005]}, "ok"),
        ({"hours": [0.0005, 1]}, "PROBLEM"),
    ],
)
def test_a_corpus_must_have_the_hours_that_are_asked_for(tmp_path, monkeypatch, settings, verdict):
    monkeypatch.chdir(tmp_path)
    sounds.write_recording(tmp_path / "cds/day.cha", 0)
    mine = {"corpora": {"childes": {"path": "cds", **settings}}, "gan": None}
    write_yaml(tmp_path / "mine.yaml", mine)
    files = [ROOT / "config.yaml", ROOT / "workflow/presets/paper.yaml", tmp_path / "mine.yaml"]
    plan = Plan(load_config(merged(files)))
    childes, librispeech = checkup.check_corpora(plan, list(plan.steps.values()))
    assert (childes.verdict, librispeech.verdict) == (verdict, "ok")
    assert "childes has 0.1 min" in childes.text


def test_gpu_hours_follow_from_the_measured_rates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = planned(ROOT / "config.yaml", ROOT / "workflow/presets/providence.yaml")
    trainings = of_rule(steps, "train_apc")
    frames = 90 * 3600 * 100 * 25
    hours = sum(17 * frames / rate for rate in gpu_hours.APC_FRAMES_A_SECOND.values()) / 3600
    text = gpu_hours.check_gpu_hours(trainings).text
    assert "for 34 training(s)" in text
    assert float(re.search(r"about ([\d.]+)", text)[1]) == pytest.approx(hours, rel=0.03)
    demo = of_rule(planned(ROOT / "config.yaml"), "train_apc")
    assert "none is given" in gpu_hours.check_gpu_hours(demo).text


@pytest.mark.parametrize("share", [1, 1 / 4])
def test_every_family_has_a_stand_in_that_does_the_share_it_says(share, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny = {"apc": {"hidden": 4}, "gan": {"width": 1, "batch_size": 8}, "cpc": {}, "units": {}}
    write_yaml(tmp_path / "tiny.yaml", tiny)
    steps = planned(ROOT / "config.yaml", tmp_path / "tiny.yaml")
    groups = costs.alike(step for step in steps if is_training(step.folder))
    assert sorted(map(len, groups)) == [1, 2, 2, 2, 2, 5, 5]
    for step in {group[0].rule: group[0] for group in groups}.values():
        trainer, shares = rehearsal.stand_in(step, share, CPU, tmp_path)
        assert trainer.step(0).isfinite().all()
        assert np.mean(shares) == pytest.approx(share, rel=0.15)


def test_missing_locks_are_named(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    assert checkup.check_locks(tmp_path).verdict == "ok"
    assert checkup.check_locks(tmp_path / "none").verdict == "PROBLEM"
    monkeypatch.setattr(fcntl, "flock", refuse)
    assert "Function not implemented" in checkup.check_locks(tmp_path).text
    assert not any(tmp_path.iterdir())


def test_a_card_that_torch_cannot_use_is_a_problem(monkeypatch):
    monkeypatch.setattr(machine, "ask_driver", lambda _: ["Tesla K80, 470.1"])
    monkeypatch.setattr("speechsyntax.training.device._gpu_works", lambda: False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    driver = next(checkup.check_hardware(Compute()))
    assert driver.verdict == "PROBLEM" and "Tesla K80, driver 470.1" in driver.text
    assert next(checkup.check_hardware(CPU)).verdict == "ok"


@pytest.mark.workflow
def test_the_doctor_asks_slurm_for_what_snakemake_would(tmp_path, monkeypatch):
    small_workspace(tmp_path)
    monkeypatch.chdir(tmp_path)
    profile = {
        "executor": "slurm",
        "jobs": 9,
        "default-resources": ["mem_mb=4000", "runtime=12h", "slurm_account='lab'"],
        "set-resources": {
            "train_apc": {"gpu": 1, "gpu_model": "'a100'", "mem_mb": "4000*attempt"},
        },
    }
    (tmp_path / "profile").mkdir()
    write_yaml(tmp_path / "profile/config.yaml", profile)
    write_yaml(tmp_path / "mine.yaml", {"compute": {"threads": 64}})
    run = jobs.DryRun(tmp_path / "Snakefile", ["mine.yaml"])
    found = run.jobs("--profile", "profile")
    (training,) = of_rule(found, "train_apc")
    asked = " ".join(jobs.flags_for(training))
    assert re.fullmatch(r"--account=lab --time=720 --mem=4000 --gpus=a100:1 --cpus\S+=64", asked)


@pytest.mark.workflow
def test_a_request_that_slurm_refuses_is_found_and_nothing_is_submitted(tmp_path, lacking):
    if not cluster.is_available():
        lacking("SLURM's daemons are not installed, or this is not root")
    small_workspace(tmp_path)
    profile = tmp_path / "workflow/profiles/slurm/config.yaml"
    profile.write_text(profile.read_text().replace('gpu_partition: ""', 'gpu_partition: "typo"'))
    with cluster.running_cluster() as running:
        output = running.run(
            BIN / "speechsyntax", "doctor", "--directory", tmp_path, "--seconds", 0
        )
        assert running.run("squeue", "--all", "--noheader", "--states=all") == ""
    output = " ".join(output.split())
    assert re.search("PROBLEM SLURM refuses --partition=typo .* for train_apc", output)
    assert "ok SLURM takes --time=60 --mem=4000" in output


@pytest.mark.workflow
def test_a_finished_run_has_nothing_to_train(work):
    def results():
        return {path: path.stat().st_mtime_ns for path in work.folder.glob("results/*.*")}

    before = results()
    ran = speechsyntax("doctor", "results/figure1.pdf", cwd=work.folder)
    assert ran.returncode == 0 and "none is left to do" in ran.stdout
    ran = speechsyntax("doctor", "results/figure9.pdf", cwd=work.folder)
    assert ran.returncode == 1 and re.search("It makes .*results/figure1.pdf", ran.stderr)
    ran = speechsyntax("doctor", "results/concatenation.pdf", cwd=work.folder)
    assert ran.returncode == 1 and "does not make results/concatenation.pdf" in ran.stderr
    assert "Traceback" not in ran.stderr and results() == before


def test_a_new_learner_is_timed_through_its_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_yaml(tmp_path / "tiny.yaml", {"apc": {"hidden": 4}})
    apc = of_rule(planned(ROOT / "config.yaml", tmp_path / "tiny.yaml"), "train_apc")[0]
    new = Step("train_new", apc.label, needs=apc.needs, **apc.settings)
    assert "cannot be timed" in next(costs.check_costs([new], CPU, 0.1, tmp_path)).text

    shutil.copy(rehearsal.SCRIPTS / "train_apc.py", tmp_path / "train_new.py")
    monkeypatch.setattr(rehearsal, "SCRIPTS", tmp_path)
    timed = next(costs.check_costs([new], CPU, 0.1, tmp_path))
    assert timed.verdict == "ok" and "1 × train_new" in timed.text


def test_variants_are_timed_apart_and_subsets_with_the_largest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpora = {"childes": {"hours": [0.001, "all"]}, "librispeech": None}
    variants = {"fine": {"features": {"hop_ms": 5}}}
    write_yaml(tmp_path / "mine.yaml", {"corpora": corpora, "variants": variants})
    steps = planned(ROOT / "config.yaml", tmp_path / "mine.yaml")
    groups = costs.alike(of_rule(steps, "train_apc"))
    assert [len(group) for group in groups] == [10, 10]
    assert all("hours" not in rehearsal.split_behind(group[0]).settings for group in groups)
