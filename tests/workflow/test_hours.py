"""Nested subsets of a corpus, and the learning curve."""

import numpy as np
import pandas as pd
import pytest
import sounds

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Figures
from speechsyntax.evaluation.comparisons import comparisons_table
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.tables import main_rows, over_seeds_table
from speechsyntax.features.shards import TrainingSet, hours_heard
from speechsyntax.figures.learning_curve import Curves
from speechsyntax.io.tables import write_table
from speechsyntax.papers.kando_miyao.about import described
from speechsyntax.papers.kando_miyao.setup import CorpusUsed, PairSet, PairStudy, Scores
from speechsyntax.papers.kando_miyao.tables import losses_table, outcomes_in, table2
from speechsyntax.plan.config import load_config
from speechsyntax.plan.studies import Plan
from speechsyntax.stimuli.gold import read_gold
from speechsyntax.stimuli.stored import write_score_file

SECOND = 1 / 3600


@pytest.fixture
def split_of(tmp_path):
    for number in range(6):
        sounds.write_recording(tmp_path / f"cds/day{number}.cha", number)
    return lambda hours: sounds.prepare(
        Corpus("chat", shards=2), tmp_path / "cds", tmp_path / f"{hours}", 0.2, hours
    )


def test_subsets_are_nested_and_share_one_validation_set(split_of):
    folders = [split_of(hours) for hours in (4 * SECOND, 10 * SECOND, None)]
    small, large, whole = map(TrainingSet, folders)
    assert {*small.train.index.tolist()} < {*large.train.index.tolist()}
    assert {*large.train.index.tolist()} < {*whole.train.index.tolist()}
    assert small.validation.index.tolist() == whole.validation.index.tolist()
    heard = np.concatenate(small.train.read(np.arange(len(small.train))), dtype=float)
    assert small.mean == pytest.approx(heard.mean(0), abs=1e-3)
    assert [hours_heard(own) / SECOND for own in folders[:2]] == pytest.approx([4, 10], abs=0.6)
    assert len({pd.read_parquet(own / "accounting.parquet").ms.sum() for own in folders}) == 1


def test_too_many_hours_is_an_error_that_gives_the_number(split_of):
    with pytest.raises(UserError, match=r"asks for 2 h, but the corpus has 0\.00\d+ h"):
        split_of(2.0)


def planned(rule, **corpus):
    config = {"corpora": {"libri": {"kind": "librispeech", **corpus}}, "apc": {"n": [1, 3]}}
    steps = Plan(load_config(config | {"twins": None})).steps.values()
    return {step.name for step in steps if step.rule == rule}


def test_hours_add_trainings_and_no_features_and_keep_those_made_before():
    assert planned("features", hours=[1, 2]) == planned("features")
    assert len(planned("split", hours=[1, 2])) == 2
    assert planned("train_apc") < planned("train_apc", hours=["all", 1])
    assert planned("train_apc", hours=[1]) < planned("train_apc", hours=[1, 2])
    assert planned("train_apc", speech="overheard") == planned("train_apc")


@pytest.mark.parametrize("hours", [[0], [-1], [1, 1.0], ["some"]])
def test_impossible_sizes_are_refused(hours):
    with pytest.raises(UserError, match=r"corpora\.libri\.hours"):
        planned("split", hours=hours)


def test_corpora_are_compared_only_at_equal_hours(tmp_path):
    sounds.write_benchmark(tmp_path)
    outcomes = Outcomes(tmp_path / "gold.csv", "dev")
    for corpus, sizes in {"a": [1.0, 2.0], "b": [2.0, 4.0], "whole": [None]}.items():
        for size in sizes:
            scorer = Scorer("apc", Role.LEARNER, corpus, 0)
            outcomes.add(scorer.at(hours=size) if size else scorer, np.ones(36))
    rows = comparisons_table([outcomes])[["first", "second", "hours"]].drop_duplicates()
    assert rows.to_numpy().tolist() == [["a", "b", 2.0]]


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ((5, 50), "Epochs are held equal, at 7"),
        ((80, 80), "Steps are held equal, at 80"),
        ((5, 80), "Neither"),
    ],
)
def test_the_curve_has_every_size_and_the_papers_table_the_largest(tmp_path, split_of, steps, said):
    """The model is always wrong on the subset, and always right on the whole."""
    sounds.write_benchmark(tmp_path / "dev")
    trials, scores = read_gold(tmp_path / "dev/gold.csv").trials, []
    for size, last, sign in zip((0.001, "all"), steps, (-1, 1), strict=True):
        folder = tmp_path / f"scores{size}"
        write_score_file([*((n, sign) for n in trials.good), *((n, 0) for n in trials.bad)], folder)
        losses = {"step": [last], "validation_loss": 1, "copy_loss": 1 + sign}
        write_table(pd.DataFrame(losses), folder / "losses.csv")
        scores.append(Scores(0, Scorer("apc", Role.LEARNER, "cds", 0).at(n=3, hours=size), folder))
    corpora = {"cds": CorpusUsed("folder", "child-directed", "child-directed speech")}
    dev, whole = PairSet("dev", "", True), split_of(None)
    study = PairStudy([dev], [tmp_path / "dev"], scores, corpora, [whole], "LSTM")
    sets = outcomes_in(study)
    about = described(study, sets)

    by_n = table2(main_rows(over_seeds_table(sets)), about)
    assert by_n[["cds_dev", "cds_dev_paper"]].to_numpy().tolist() == [[1, 0.528]]
    curves = Curves(sets, losses_table(study), about, {"cds": 7}, max_steps=[80])
    overall = curves.table.query("phenomenon == 'overall'")
    assert (overall.steps.tolist(), overall.undertrained.tolist()) == ([*steps], [True, False])
    (page,) = curves.pages(3, Figures())
    (line,) = (own for own in page.axes[0].lines if own.get_label() == "APC")
    assert line.get_xydata().ravel() == pytest.approx([0.001, 0, hours_heard(whole), 1], abs=1e-5)
    caption = page.get_figure(root=True).subfigs[1].texts[0].get_text()
    assert said in caption.replace("\n", " ")
