"""The examples of docs/extending.md work as they stand, and edited code counts as a setting."""

import json
import re
import shutil

import pandas as pd
import pytest
from commands import ROOT, jobs_in, snakemake
from jobs import make_ahead
from workspaces import TARGET, TARGETS

from speechsyntax.api import load_model

pytestmark = pytest.mark.workflow
PAGE = (ROOT / "docs/extending.md").read_text()
OWN_RULE, *NEW_LEARNER = re.findall(r"```python\n(.*?)```", PAGE, re.S)
SCORED = "score_apc cds-apc-n03-seed0-syntactic-dev"


def test_a_rule_of_ten_lines_follows_the_model_that_it_reads(work):
    assert len(OWN_RULE.splitlines()) == 10
    with (work.folder / "Snakefile").open("a") as file:
        file.write(OWN_RULE.replace("childes", "cds"))
    clip = shutil.copy(work.folder / "babyslm/dev/The_a0_w0_B.wav", work.folder / "good.wav")
    link, first = "results/models/apc/cds-n03-seed0.pt", work.stored("train_apc/*")

    def score():
        snakemake(work.folder, "results/my_score.txt")
        return float(work.read("my_score.txt"))

    work.change(apc__hidden=5)
    make_ahead(work.folder, studies=["figure1"])
    other = score()
    work.change()
    (work.folder / link).unlink()
    (work.folder / link).write_text("my own")
    snakemake(work.folder, link)  # by itself, so that only its date can tell the rule
    (aside,) = work.folder.glob("results/earlier/*/models/apc/*.pt")
    assert aside.read_text() == "my own"
    assert score() == pytest.approx(load_model(first).score(clip)) != other

    work.change(figures__font_size=9)
    assert jobs_in(snakemake(work.folder, "results/my_score.txt", "-n")) == []
    output = snakemake(work.folder, "results/models/apc/cds.pt", succeeds=False)
    assert "it has: cds-n03-seed0.pt" in output and "Traceback" not in output


def test_a_gru_is_trained_scored_and_set_against_its_controls(work, own_code):
    package, env = own_code
    for code in NEW_LEARNER:
        with (package.parents[1] / re.match(r"# ([\w/.]+)", code)[1]).open("a") as file:
            file.write(code)
    registry = package / "models/registry.py"
    before, added = re.search(r"```diff\n (.*\n)\+(.*\n)```", PAGE).groups()
    registry.write_text(registry.read_text().replace(before, before + added))
    assert len("".join([*NEW_LEARNER, added]).splitlines()) < 60
    (work.folder / "mine.yaml").write_text(re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1])
    work.change(controls__scorers=["untrained", "reversed"], apc=None)
    sizes = "gru={layers: 1, hidden: 8, batch_size: 4, learning_rate: 0.01, max_steps: 4}"
    options = ["--configfile", "mine.yaml", "--config", sizes]

    jobs = jobs_in(snakemake(work.folder, "results/claims.csv", *options, env=env))
    trainings = [job for job in jobs if job.startswith("train")]
    assert trainings == ["train_gru cds-n03-seed0", "train_gru cds-n03-seed0-reversed"]
    losses = pd.read_csv(work.stored("train_gru/cds-n03-seed0-[0-9a-f]*/losses.csv"))
    assert losses.validation_loss.iloc[-1] < losses.validation_loss[0]
    differences = pd.read_csv(work.folder / "results/differences.csv")
    assert set(differences.control) == {"gru-untrained", "gru-reversed"}
    assert set(pd.read_csv(work.folder / "results/claims.csv").run) == {"gru, cds"}
    scores = {path.read_text() for path in work.folder.glob("results/store/score_network/*/s*.txt")}
    assert len(scores) == 3


def test_an_edited_loss_is_never_pooled_with_the_old_one(work, own_code):
    package, env = own_code
    model = package / "models/apc/model.py"
    model.write_text(model.read_text().replace(".abs().mean(1)", ".square().mean(1)"))
    work.change(apc__seeds=[0, 1])
    jobs = jobs_in(snakemake(work.folder, TARGET, "-n", env=env))
    assert {"train_apc cds-n03-seed0", "train_apc cds-n03-seed1", SCORED} < set(jobs)

    work.change()
    snakemake(work.folder, TARGET, "--until", "train_apc", env=env)
    records = work.folder.glob("results/store/train_apc/*/settings.json")
    edits = [json.loads(path.read_text())["settings"].get("edited_code", {}) for path in records]
    assert sorted(map(list, edits)) == [[], ["models/apc/model.py"]]
    assert work.stored_jobs() == []  # without the edit


@pytest.mark.parametrize(
    ("file", "line", "remade"),
    [
        ("figures/accuracy.py", "EDITED = True", {"figure1"}),
        ("evaluation/intervals.py", "EDITED = True", {"accuracy", "figure1_table", "figure1"}),
        ("models/apc/model.py", "# A comment.", {"accuracy", "figure1_table", "figure1"}),
        (
            "features/logmel.py",
            "EDITED = True",
            {"features", "stimuli", "split", "train_apc", "score_apc", "score_control"}
            | {"accuracy", "figure1_table", "figure1"},
        ),
    ],
)
def test_an_edit_makes_again_what_it_bears_on(work, own_code, file, line, remade):
    package, env = own_code
    with (package / file).open("a") as code:
        code.write(f"{line}\n")
    # Snakemake would also see that the copy's scripts have another path.
    options = ["-n", "--rerun-triggers", "mtime"]
    jobs = jobs_in(snakemake(work.folder, *TARGETS, *options, env=env))
    assert {job.split()[0] for job in jobs} == remade
