"""The rule files tell the truth about the stages, and serve the workspaces that users have."""

import re
from itertools import pairwise

import pytest
from commands import ROOT, replace_snakefile, snakemake, speechsyntax, write_yaml
from sounds import tone, write_sound
from test_extending import add_the_toy

from speechsyntax.config.loading import merged
from speechsyntax.models.family import ScoringStage
from speechsyntax.models.registry import FOLDERS
from speechsyntax.plan.config import load_config
from speechsyntax.plan.graph import Graph
from speechsyntax.plan.results import plan_results
from speechsyntax.store.recipes import write_recipe
from speechsyntax.store.records import plain
from speechsyntax.store.stage import STAGES, Result, Stored, stages_of
from speechsyntax.store.steps import with_upstream

RULES = dict(
    re.findall(
        r"^rule (\w+):\n(.*?)^    shell:",
        "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk")),
        re.M | re.S,
    )
)
# Their rules are made in families.smk, so that a family is one folder.
OF_FAMILIES = {
    name
    for name, stage in STAGES.items()
    if any(f"models.{folder}." in stage.__module__ for folder in FOLDERS[1:])
}
EVERYTHING = {
    "scorers": {"mine": "mine.py:score"},
    "benchmark": {
        "outside_scores": {"theirs": {"syntactic-spoken": "mine.py"}},
        "pairs": {"spoken": "spoken.csv"},
    },
    "corpora": {"my-librispeech": {"kind": "librispeech"}},  # its shards' names end in another's
    "ceiling": {},
    "gan": {"recogniser": "facebook/wav2vec2-base-960h"},
    "cpc": {},
    "units": {"source": "openai/whisper-tiny"},
    "twins": {"in_report": True},
    "probes": {"in_report": True, "encoders": {"whisper": "openai/whisper-tiny"}},
    "variants": {"summed": {"scoring": {"reduction": "sum"}}},
}


def write_everything(folder):
    (folder / "mine.py").touch()
    for name in ("a.wav", "b.wav"):
        write_sound(folder / name, tone(0.2))
    (folder / "spoken.csv").write_text("grammatical,ungrammatical,speaker\na.wav,b.wav,Ann\n")
    write_yaml(folder / "everything.yaml", EVERYTHING)


@pytest.fixture(params=[[], ["mini"]], ids=["demo", "download"])
def planned(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_everything(tmp_path)
    presets = [ROOT / f"workflow/presets/{name}.yaml" for name in request.param]
    config = load_config(merged([ROOT / "config.yaml", *presets, tmp_path / "everything.yaml"]))
    return config, with_upstream(plan_results(config))


@pytest.mark.parametrize("name", sorted(STAGES.keys() - OF_FAMILIES))
def test_a_rule_names_the_files_that_its_stage_writes(name):
    listed = re.findall(r'"([^"]+)"', re.search(r"stored\((.*?)\)", RULES[name], re.S)[1])
    # Snakemake deletes a job's outputs before it starts, and when it fails.
    assert listed == [name, *([] if STAGES[name].resumes else STAGES[name].writes)]
    assert f'log_of("{name}")' in RULES[name]


def test_a_rule_names_every_step_that_its_jobs_need(planned):
    for step in planned[1].values():
        if step.stage in OF_FAMILIES:
            continue
        inputs = RULES[step.stage].partition("    output:")[0].partition("    input:")[2]
        named = {*re.findall(r'"(\w+)"', inputs)}
        named |= {*stages_of(ScoringStage)} if "ScoringStage" in inputs else set()
        named |= {*stages_of(Result)} if "(Result)" in inputs else set()
        named |= {*STAGES} if "*STAGES" in inputs else set()
        assert {need.stage for needs in step.needs.values() for need in needs} <= named, step.stage


def test_a_compute_node_sees_what_was_planned(planned):
    config, steps = planned
    for step in steps.values():
        write_recipe(step, config.compute)
    here, there = Graph(steps), Graph(planned={})
    for folder, step in steps.items():
        assert there.folder_named(step.name) == folder
        for behind in (None, "split"):
            assert there.made_by(folder, STAGES, behind) == here.made_by(folder, STAGES, behind)
        received = STAGES[step.stage].from_record(step.record())
        for name, value in vars(step.spec).items():
            assert as_folders(getattr(received, name)) == as_folders(value)


def as_folders(value):
    if isinstance(value, list | tuple):
        return [as_folders(inner) for inner in value]
    return value.folder if isinstance(value, Stored) else plain(value)


@pytest.mark.workflow
def test_the_rule_graph_shows_the_study(tmp_path):
    speechsyntax("init", tmp_path)
    dot = snakemake(tmp_path, "results/figure1.pdf", "--rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    flow = ["segments", "features", "split", "train_apc", "score_apc", "accuracy", "figure1"]
    assert set(pairwise(flow)) < edges
    assert {b for a, b in edges if a == "train_apc"} == {"score_apc"}


@pytest.mark.workflow
def test_a_released_snakefile_says_what_to_replace_it_with(tmp_path, released):
    speechsyntax("init", tmp_path, env=released)
    output = snakemake(tmp_path, "-n", succeeds=False)
    assert "Replace all of it" in output and "Traceback" not in output
    assert output.split("\n\n")[-1].split() == (ROOT / "Snakefile").read_text().split()


@pytest.mark.workflow
def test_a_released_profile_gives_later_rules_their_resources(tmp_path, released, own_code):
    package, env = own_code
    folder = tmp_path / "study"
    speechsyntax("init", folder, env=released)
    replace_snakefile(folder)
    write_everything(folder)
    (folder / "toy.yaml").write_text(add_the_toy(package).replace("gan: null", ""))
    profile = folder / "workflow/profiles/slurm/config.yaml"
    profile.write_text(profile.read_text().replace('gpu_partition: ""', 'gpu_partition: "a100"'))
    profile.write_text(profile.read_text() + "  score_function:\n    runtime: 7\n")
    options = ["--profile", profile.parent, "--configfile", "everything.yaml", "toy.yaml"]
    output = snakemake(folder, "-n", *options, env=env)

    jobs = re.findall(r"^(?:local)?rule (\w+):\n.*?^    resources: ([^\n]*)", output, re.M | re.S)
    granted = {rule: dict(re.findall(r"(\w+)=([^,]+)", listed)) for rule, listed in jobs}
    on_gpus = {name for name, stage in STAGES.items() if stage.gpu} | {"train_toy", "score_toy"}
    assert {rule for rule, own in granted.items() if own.get("gpu") == "1"} == on_gpus
    assert "score_function" in on_gpus
    for rule in on_gpus:
        own = granted[rule]
        assert (own["mem_mb"], own["slurm_partition"]) == ("16000", "a100")
        minutes = "720" if rule.startswith(("train_", "corpus_units")) else "120"
        assert own["runtime"] == ("7" if rule == "score_function" else minutes)
    assert granted["item_table"]["mem_mb"] == granted["accuracy"]["mem_mb"] == "8000"
    assert granted["features"]["runtime"] == "240"
