"""Every planned step fits its rule and its script, under the profiles that users have."""

import json
import re
import runpy
from functools import cache
from inspect import signature
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from commands import ROOT, replace_snakefile, snakemake, speechsyntax, write_yaml
from plans import plan_in
from release import STAGES
from sounds import tone, write_sound

from speechsyntax.config.schema import Compute, Config
from speechsyntax.io import machine
from speechsyntax.rules.stored import StoredRules
from speechsyntax.store.job import arguments_for
from speechsyntax.store.records import plain

EVERYTHING = {
    "scorers": {"mine": "mine.py:score"},
    "benchmark": {
        "outside_scores": {"theirs": {"syntactic-spoken": "mine.py"}},
        "pairs": {"spoken": "spoken.csv"},
    },
    "apc": {"n": [3]},
    "ceiling": {},
    "gan": {"recogniser": "openai/whisper-tiny"},
    "cpc": {},
    "units": {"source": "openai/whisper-tiny"},
    "twins": {"in_report": True, "seeds": [0]},
    "probes": {"in_report": True, "encoders": {"whisper": "openai/whisper-tiny"}},
    "variants": {"summed": {"scoring": {"reduction": "sum"}}},
}
ON_GPUS = {
    "train_apc", "train_cpc", "train_units", "train_gan", "corpus_units", "stimulus_units",
    "score_apc", "score_network", "score_snapshots", "score_function", "score_ceiling", "sweep",
    "transcriber", "transcribe", "calibrate_recogniser", "recognise", "mean_states",
    "encoder_states",
}  # fmt: skip


def write_everything(folder):
    (folder / "mine.py").touch()
    for name in ("a.wav", "b.wav"):
        write_sound(folder / name, tone(0.2))
    (folder / "spoken.csv").write_text("grammatical,ungrammatical,speaker\na.wav,b.wav,Ann\n")
    write_yaml(folder / "everything.yaml", EVERYTHING)


@cache
def main_of(rule):
    return runpy.run_path(ROOT / f"workflow/scripts/{rule}.py")["main"]


def test_every_planned_step_is_what_its_script_takes(tmp_path):
    speechsyntax("init", tmp_path)
    write_everything(tmp_path)
    configs = [[], ["everything.yaml"], ["workflow/presets/mini.yaml", "everything.yaml"]]
    steps = [step for files in configs for step in plan_in(tmp_path, *files).steps.values()]
    assert {step.rule for step in steps} == STAGES - {"adopt_gan"}
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    rules = {rule.split(":")[0]: rule for rule in text.split("\nrule ")}
    offered = dict.fromkeys(["out", "files", "compute", "threads", "afresh", "hardware"])
    for step in steps:
        record = json.loads(json.dumps(step.record()))
        if step.rule.startswith("train_"):
            del record["settings"]["precision"]  # it decides `hardware`
        # A rule passes an empty list for what a step does not need.
        passed = {name: [] for name in re.findall(r" --(\w+) \{input", rules[step.rule])}
        assert record["needs"].keys() <= passed.keys()
        main, given = main_of(step.rule), passed | record["needs"] | record["settings"]
        arguments = arguments_for(main, given, offered)
        signature(main).bind(**arguments)
        assert all(plain(arguments[name]) == value for name, value in record["settings"].items())


def test_the_architecture_shows_a_real_rule_and_its_script():
    rule, script = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S
    )
    assert rule in (ROOT / "workflow/rules/models.smk").read_text()
    assert script in (ROOT / "workflow/scripts/train_cpc.py").read_text()


@pytest.mark.workflow
def test_the_rule_graph_shows_the_study(work):
    dot = snakemake(work.folder, "results/figure1.pdf", "--rulegraph", "--forceall")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    flow = ["segments", "features", "split", "train_apc", "score_apc", "figure1_table", "figure1"]
    assert set(pairwise(flow)) < edges and "score_control" not in names.values()
    assert {b for a, b in edges if a == "train_apc"} == {"score_apc"}


@pytest.mark.workflow
@pytest.mark.parametrize("gpus", [1, 0])
def test_a_released_profile_gives_later_rules_their_resources(tmp_path, released, gpus):
    speechsyntax("init", tmp_path, env=released)
    replace_snakefile(tmp_path)
    write_everything(tmp_path)
    profile = tmp_path / "workflow/profiles/slurm/config.yaml"
    text = profile.read_text().replace('gpu_partition: ""', 'gpu_partition: "a100"')
    text = text.replace("  gpus: 1", f"  gpus: {gpus}")
    text = text.replace("mem_mb: 8000", "mem_mb: 4000 * (attempt + 1)")
    profile.write_text(text + "  score_function:\n    runtime: 7\n")
    options = ["--profile", profile.parent, "--configfile", "everything.yaml"]
    listing = ["--logger", "speechsyntax", "--logger-speechsyntax-jobs", tmp_path / "jobs"]
    snakemake(tmp_path, "-n", *listing, *options, lists_jobs=False)

    jobs = map(json.loads, Path(tmp_path / "jobs").read_text().splitlines())
    granted = {job["rule"]: job["resources"] for job in jobs}
    assert {rule for rule in granted if granted[rule].get("gpu")} == (ON_GPUS if gpus else set())
    for rule in ON_GPUS:
        resources = granted[rule]
        assert resources["mem_mb"] == 16000
        assert resources.get("slurm_partition") == ("a100" if gpus else None)
        minutes = 720 if rule.startswith(("train_", "corpus_units")) else 120
        assert resources["runtime"] == (7 if rule == "score_function" else minutes)
    assert granted["item_table"]["mem_mb"] == granted["accuracy"]["mem_mb"] == 8000
    assert granted["features"]["runtime"] == 240


@pytest.mark.workflow
def test_setting_one_resource_keeps_the_others(work):
    work.change(apc__hidden=5)
    options = ["--logger-speechsyntax-jobs", "jobs", "--set-resources", "train_apc:runtime=100"]
    snakemake(work.folder, "-n", "--profile", "workflow/profiles/slurm", *options)
    jobs = map(json.loads, (work.folder / "jobs").read_text().splitlines())
    (granted,) = (job["resources"] for job in jobs if job["rule"] == "train_apc")
    assert (granted["gpu"], granted["mem_mb"], granted["runtime"]) == (1, 16000, 100)


@pytest.mark.workflow
def test_units_of_log_mels_are_found_without_a_gpu(work):
    work.change(units={})
    options = ["--profile", "workflow/profiles/slurm", "--logger-speechsyntax-jobs", "jobs"]
    snakemake(work.folder, "results/accuracy.csv", "-n", *options)
    jobs = map(json.loads, (work.folder / "jobs").read_text().splitlines())
    gpus = {job["rule"]: job["resources"].get("gpu", 0) for job in jobs}
    assert (gpus["corpus_units"], gpus["stimulus_units"], gpus["train_units"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("cores", "machine_has", "threads", "is_local", "expected"),
    [
        (8, 8, 1, True, 4),
        (8, 2, 1, True, 1),
        (1, 8, 1, True, 1),
        (8, 8, 6, True, 6),
        (64, 64, 1, True, 8),
        (None, 8, 1, True, 1),
        (64, 64, 2, False, 2),
    ],
)
def test_a_long_job_takes_half_the_cores_but_not_on_a_cluster(
    monkeypatch, cores, machine_has, threads, is_local, expected
):
    monkeypatch.setattr(machine, "usable_cores", lambda: machine_has)
    run = SimpleNamespace(
        is_planned=True,
        is_local=is_local,
        plan=SimpleNamespace(steps={}, config=Config(compute=Compute(threads=threads))),
        workflow=SimpleNamespace(resource_settings=SimpleNamespace(cores=cores)),
    )
    assert StoredRules(run).half_the_cores(None) == expected
