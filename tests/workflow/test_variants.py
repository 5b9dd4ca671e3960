"""Variants and several sets of pairs in one run, from the config to the marks in the figures."""

import numpy as np
import pandas as pd
import pytest
import sounds
from commands import jobs_in, snakemake
from workspaces import Workspace, verdicts_by_run_and_by_audit

from speechsyntax.config.schema import Figures
from speechsyntax.figures.accuracy import figure1, figure2
from speechsyntax.figures.controls import controls_figure
from speechsyntax.figures.style import PHENOMENA
from speechsyntax.figures.variants import variants_figure

pytestmark = pytest.mark.workflow
VARIANTS = {"summed": {"scoring": {"reduction": "sum"}}, "wide": {"apc": {"hidden": 12, "n": [3]}}}
ORDERS = ["adj_noun_order", "noun_verb_order"]


@pytest.fixture(scope="module")
def run(finished, tmp_path_factory):
    run = Workspace(finished, tmp_path_factory.mktemp("variants") / "work")
    sounds.write_benchmark(run.folder / "lab", words=2)
    run.change(apc__n=[3, 5], benchmark__pairs={"2024": "lab"}, variants=VARIANTS)
    run.ran = jobs_in(snakemake(run.folder))
    return run


def result(run, name):
    return pd.read_csv(run.folder / "results" / name, dtype={"split": str})


def made(run, stage, file):
    """The stored folder that a published file came from."""
    (folder,) = (
        own
        for own in (run.folder / "results/store" / stage).iterdir()
        if (own / file).read_bytes() == run.read(file)
    )
    return folder


def test_stored_work_is_shared(run):
    costly = [job for job in run.ran if job.startswith(("train", "features", "stimuli"))]
    assert costly == [
        "stimuli syntactic-2024",
        "train_apc cds-n03-seed0",  # the wide one
        "train_apc cds-n05-seed0",
    ]


def test_a_variant_equals_the_run_with_its_settings(run, tmp_path):
    alone = Workspace((run.folder, run.config), tmp_path / "alone")
    alone.change(apc__n=[3, 5], benchmark__pairs={"2024": "lab"}, scoring__reduction="sum")
    jobs = jobs_in(snakemake(alone.folder, "results/accuracy.csv"))
    assert jobs == ["accuracy accuracy", "publish_accuracy"]
    summed = result(run, "accuracy.csv").query("variant == 'summed'").drop(columns="variant")
    pd.testing.assert_frame_equal(summed.reset_index(drop=True), result(alone, "accuracy.csv"))
    assert not (alone.folder / "results/variants.pdf").exists()


def test_an_audit_gives_each_variants_verdicts(run, tmp_path):
    ours, audited = verdicts_by_run_and_by_audit(run.folder, "2024", tmp_path)
    assert ours == audited and len(ours) == 3 * len(ORDERS)


def test_the_tables_follow_from_the_items(run):
    key = ["variant", "scorer", "n", "split", "phenomenon"]
    accuracy = result(run, "accuracy.csv").query("phenomenon != 'overall'").set_index(key).accuracy
    by_pair = result(run, "items.csv").groupby([*key, "id"]).outcome.mean()
    assert by_pair.groupby(key).mean().to_dict() == pytest.approx(accuracy.to_dict())

    compared = result(run, "comparisons.csv").query("phenomenon != 'overall'")
    assert set(zip(compared["first"], compared.second, strict=True)) == {
        ("summed", "base"),
        ("wide", "base"),
        ("wide", "summed"),
    }
    for row in compared.itertuples():
        first, second = (accuracy[v, "apc", row.n, row.split, row.phenomenon] for v in row[2:4])
        assert row.difference == pytest.approx(first - second)
    for row in result(run, "differences.csv").query("phenomenon != 'overall'").itertuples():
        apc, control = (
            accuracy[row.variant, name, row.n, row.split, row.phenomenon]
            for name in ("apc", "copy")
        )
        assert row.difference == pytest.approx(apc - control)


def test_each_set_and_variant_has_verdicts_that_say_which_it_is(run):
    scopes = result(run, "claims.csv").groupby("run").scope.first()
    assert {"cds", "cds, set 2024", "cds, variant summed", "cds, set 2024, variant wide"} < set(
        scopes.index
    )
    assert "8 2024 pairs from a supplied list" in scopes["cds, set 2024"]
    assert scopes["cds, variant wide"].startswith("Variant wide: apc.hidden 12, apc.n 3.")


def line(axes, label):
    (found,) = (own for own in axes.lines if own.get_label() == label)
    return found


def test_figure1_plots_the_table(run):
    table = result(run, "accuracy_over_seeds.csv").query("variant == 'base' and scorer == 'apc'")
    pages = figure1(made(run, "accuracy", "accuracy.csv"), Figures())
    for page, pair_set in zip(pages, ("dev", "2024"), strict=True):
        (axes,) = page.axes
        assert axes.get_ylabel() == f"Accuracy ({pair_set})"
        for phenomenon, bars in zip(ORDERS, axes.collections, strict=True):
            rows = table[(table.split == pair_set) & (table.phenomenon == phenomenon)]
            x, y = line(axes, PHENOMENA[phenomenon]).get_data()
            assert np.round(x).tolist() == [3, 5] and y == pytest.approx(rows.accuracy.to_numpy())
            ends = np.array(bars.get_segments())[:, :, 1]
            assert ends == pytest.approx(rows[["low", "high"]].to_numpy())


def test_figure2_plots_the_table(run):
    (page,) = figure2(made(run, "trajectory", "trajectory.csv"), Figures())
    for phenomenon, band in zip(ORDERS, page.axes[0].collections, strict=True):
        rows = result(run, "trajectory.csv").query("phenomenon == @phenomenon")
        drawn = line(page.axes[0], PHENOMENA[phenomenon]).get_xydata()
        assert drawn == pytest.approx(rows[["step", "accuracy"]].to_numpy())
        heights = np.unique(band.get_paths()[0].vertices[:, 1].round(9))
        assert heights == pytest.approx(np.unique(rows[["low", "high"]].round(9)))


def test_the_controls_figure_plots_the_table(run):
    table = result(run, "accuracy_over_seeds.csv").query("variant == 'base' and split == 'dev'")
    page = controls_figure(made(run, "accuracy", "accuracy.csv"), 3, Figures())[0]
    for phenomenon, axes in zip(ORDERS, page.subfigs[0].axes, strict=True):
        assert axes.get_title() == PHENOMENA[phenomenon]
        for scorer, label in (("apc", "APC"), ("copy", "copy (the current frame)")):
            rows = table[(table.scorer == scorer) & (table.phenomenon == phenomenon)]
            assert line(axes, label).get_xydata() == pytest.approx(
                rows[["n", "accuracy"]].to_numpy()
            )


def test_the_variants_figure_plots_the_table(run):
    table = result(run, "accuracy_over_seeds.csv").query("scorer == 'apc' and split == 'dev'")
    page = variants_figure(made(run, "accuracy", "accuracy.csv"), Figures())[0]
    names = [label.get_text() for label in page.axes[0].get_yticklabels()]
    for phenomenon, axes in zip([*ORDERS, "overall"], page.axes, strict=True):
        for variant, bars in zip(["base", *VARIANTS], axes.collections, strict=True):
            rows = table[(table.variant == variant) & (table.phenomenon == phenomenon)]
            x, y = line(axes, variant).get_data()
            assert x == pytest.approx(rows.accuracy.to_numpy())
            assert [names[round(at)] for at in y] == [f"apc, cds, n = {n}" for n in rows.n]
            ends = np.array(bars.get_segments())[:, :, 0]
            assert ends == pytest.approx(rows[["low", "high"]].to_numpy())
