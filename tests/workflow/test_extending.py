"""The package can be edited and extended as docs/extending.md says."""

import re

import pandas as pd
import pytest
from commands import ROOT, jobs_in, snakemake, write_yaml
from workspaces import TARGET

pytestmark = pytest.mark.workflow


def add_the_toy(package):
    page = (ROOT / "docs/extending.md").read_text()
    for code in re.findall(r"```python\n(.*?)```", page, re.S):
        path = package / re.match(r"# src/speechsyntax/(\S+)", code)[1]
        path.parent.mkdir(exist_ok=True)
        path.write_text(code)
    (package / "models/toy/__init__.py").touch()
    registry = package / "models/registry.py"
    before, added = re.search(r"```diff\n (.*\n)\+(.*\n)```", page).groups()
    registry.write_text(registry.read_text().replace(before, before + added))
    return re.search(r"```yaml\n(.*?)```", page, re.S)[1]


def test_the_toy_is_trained_scored_compared_and_judged(work, own_code):
    package, env = own_code
    (work.folder / "mine.yaml").write_text(add_the_toy(package))
    jobs = jobs_in(snakemake(work.folder, "--configfile", "mine.yaml", env=env))
    assert [job for job in jobs if job.startswith("train")] == [
        "train_toy cds-hidden32",
        "train_toy cds-hidden4",
    ]
    losses = pd.read_csv(work.stored("train_toy/cds-hidden32-*/losses.csv")).loss
    assert losses.iloc[-1] < losses[0]

    def result(name):
        return pd.read_csv(work.folder / "results" / name)

    overall = result("accuracy.csv").query("phenomenon == 'overall'")
    toy = overall.query("scorer == 'toy'").set_index("hidden").accuracy
    compared = result("comparisons.csv").query("phenomenon == 'overall' and second == 'toy'")
    apc = overall.query("scorer == 'apc'").accuracy.item()
    assert compared.set_index("hidden").difference.to_dict() == pytest.approx(
        {4: apc - toy[4], 32: apc - toy[32]}
    )
    assert set(result("differences.csv").query("scorer == 'toy'").control) == {"copy"}
    assert result("claims.csv").query("run == 'toy, cds'").reason.str.match("hidden = ").sum() == 2

    write_yaml(work.folder / "alone.yaml", {"apc": None})
    configs = ["--configfile", "mine.yaml", "alone.yaml"]
    jobs = jobs_in(snakemake(work.folder, *configs, env=env))
    assert not [job for job in jobs if job.startswith(("train", "score_toy"))]
    assert set(result("accuracy.csv").scorer) == {"toy", "copy"}


@pytest.mark.parametrize(
    ("file", "remade"),
    [
        ("papers/kando_miyao/figures.py", {"figure1"}),
        ("evaluation/plots/fonts.py", {"figure1"}),
        ("evaluation/intervals.py", {"accuracy", "figure1", "stimulus_check"}),
        ("corpora/accounting.py", {"corpora_table"}),
        ("models/apc/model.py", set()),
    ],
)
def test_editing_a_plot_or_a_table_makes_it_again_and_nothing_costly(work, own_code, file, remade):
    package, env = own_code
    with (package / file).open("a") as code:
        code.write("EDITED = True\n")
    rules = {job.split()[0] for job in jobs_in(snakemake(work.folder, TARGET, "-n", env=env))}
    assert {rule for rule in rules if not rule.startswith("publish_")} == remade
