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
    assert jobs_in(output) == ["publish_figure1"] and (elsewhere / TARGET).exists()
    assert ",used," in speechsyntax("runs", *there, cwd=work.folder).stdout

    write_yaml(elsewhere / "config.yaml", work.config | {"figures": {"font_size": 9}})
    assert "figure1 figure1" in jobs_in(snakemake(work.folder, TARGET, *there, "--dry-run"))


def test_report_holds_the_present_results_and_no_others(work):
    def reported():
        snakemake(work.folder, "--report", "made.zip")
        with zipfile.ZipFile(work.folder / "made.zip") as report:
            return {name.rpartition("/")[2] for name in report.namelist()}

    assert {"figure1.pdf", "accuracy.csv"} < reported()
    work.change(figures__font_size=9)
    assert {"figure1.pdf", "accuracy.csv"} & reported() == {"accuracy.csv"}
    work.change(features__mels=40)
    assert "Run them first" in snakemake(work.folder, "--report", succeeds=False)


def test_a_dotted_setting_gets_the_command_that_works(work):
    output = snakemake(work.folder, TARGET, "--config", "apc.n=[3,5]", succeeds=False)
    assert "Traceback" not in output
    advice = re.search(r"Write: --config '(.*)'", output)[1]
    assert "train_apc cds-n05-seed0" in work.jobs("--config", advice)
