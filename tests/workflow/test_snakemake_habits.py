"""Options that Snakemake's users type without thinking work, or say what to type."""

import re
import shutil
import zipfile

import pytest
from commands import jobs_in, snakemake, speechsyntax, write_yaml
from workspaces import TARGET

pytestmark = pytest.mark.workflow


def test_directory_takes_its_own_config_or_else_the_one_beside_the_snakefile(work, tmp_path):
    elsewhere = tmp_path / "scratch"
    elsewhere.mkdir()
    there = ["--directory", elsewhere]
    output = snakemake(work.folder, TARGET, *there, succeeds=False)
    assert f"no folder 'cds'. A relative path starts from {elsewhere}" in output
    for name in ("cds", "babyslm", "results"):
        shutil.move(work.folder / name, elsewhere)
    (elsewhere / TARGET).unlink()
    write_yaml(work.folder / "mine.yaml", {"compute": {"threads": 2}})
    output = snakemake(work.folder, TARGET, *there, "--configfile", "mine.yaml")
    assert jobs_in(output) == ["figure1"] and (elsewhere / TARGET).exists()
    assert ",used," in speechsyntax("runs", *there, cwd=work.folder).stdout

    write_yaml(elsewhere / "config.yaml", work.config | {"figures": {"font_size": 9}})
    assert "figure1" in jobs_in(snakemake(work.folder, TARGET, *there, "--dry-run"))


def test_report_holds_the_present_results_and_no_others(work):
    def reported():
        snakemake(work.folder, "--report", "made.zip")
        with zipfile.ZipFile(work.folder / "made.zip") as report:
            return {name.rpartition("/")[2] for name in report.namelist()}

    assert {"figure1.pdf", "accuracy.csv"} < reported()
    work.change(figures__font_size=9)
    assert {"figure1.pdf", "accuracy.csv"} & reported() == {"accuracy.csv"}
    work.change(features__mels=40)
    assert {"figure1.pdf", "accuracy.csv"} & reported() == set()


OWN_RULES = """
PYTHON = SCRIPTS = plan = plain = stored = "a user's own names hide none of ours"

rule mine:
    input: "results/losses.csv"
    output: "results/mine.txt"
    params: k=1, hidden=config["apc"]["hidden"]
    run: Path(output[0]).write_text(f"{params.k} {params.hidden}")

onstart:
    shell("touch started")
onsuccess:
    shell("touch succeeded")
"""


def test_a_users_rule_follows_its_params_and_their_hooks_run(work):
    snakefile, mine = work.folder / "Snakefile", "results/mine.txt"
    snakefile.write_text(snakefile.read_text() + OWN_RULES)
    work.change(controls__scorers=["duration"])
    assert "score_control duration-syntactic-dev" in jobs_in(snakemake(work.folder, mine))
    assert (work.folder / "started").exists() and (work.folder / "succeeded").exists()
    snakefile.write_text(snakefile.read_text().replace("k=1", "k=2"))
    assert jobs_in(snakemake(work.folder, mine, "--rerun-triggers", "mtime")) == []
    assert jobs_in(snakemake(work.folder, mine)) == ["mine"] and work.read("mine.txt") == b"2 8"

    # Its input is of these settings, moves aside under others, and is gone when these come back.
    work.change(controls__scorers=[])
    snakemake(work.folder, "results/corpora.csv")
    work.change(controls__scorers=["duration"])
    assert jobs_in(snakemake(work.folder, mine, "-n")) == ["losses_table", "mine"]


def test_a_dotted_setting_gets_the_command_that_works(work):
    output = snakemake(work.folder, TARGET, "--config", "apc.n=[3,5]", succeeds=False)
    assert "Traceback" not in output
    advice = re.search(r"Write: --config '(.*)'", output)[1]
    assert "train_apc cds-n05-seed0" in work.jobs("--config", advice)
