"""Intervals hold the truth often enough, and are no wider than that takes."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from designs import KINDS, LAB_SETS, LAYOUTS, Listener, design_of, order, random_design, write_gold

from speechsyntax.evaluation.accuracy import Design

RUNS = 1000
ACCURACIES = (0.5, 0.7, 0.9)


@pytest.fixture(scope="module")
def dev(reference_data):
    return Design(reference_data / "babyslm/syntactic/dev/gold.csv")


def simulated(design, accuracy, liking=0.0):
    """For each phenomenon, each run's estimate and its truth."""
    listener, random = Listener(design, liking), np.random.default_rng(0)
    runs = [[*map(design.unit_means, listener.run(random, accuracy))] for _ in range(RUNS)]
    names = design.rows if len(design.phenomena) > 1 else design.phenomena
    return {
        name: [
            (design.estimate(wins, name), truth[design.rows[name]].mean()) for wins, truth in runs
        ]
        for name in names
    }


def coverage(runs):
    return np.mean([low <= truth <= high for own, truth in runs for low, high in [own.interval()]])


@pytest.mark.parametrize("accuracy", ACCURACIES)
def test_on_babyslms_dev_set(dev, accuracy):
    for phenomenon, runs in simulated(dev, accuracy).items():
        assert coverage(runs) >= 0.93, phenomenon
        if accuracy == 0.5:
            true_error = np.std([found.mean for found, _ in runs])
            reported = np.mean([found.standard_error for found, _ in runs])
            assert 0.85 <= reported / true_error <= 1.5, phenomenon


def test_on_dev_when_the_words_that_a_pair_shares_matter_too(dev):
    assert min(map(coverage, simulated(dev, 0.7, liking=0.7).values())) >= 0.93


@pytest.mark.parametrize("name", LAB_SETS)
def test_on_a_labs_set(tmp_path, name):
    design = design_of(tmp_path, LAB_SETS[name])
    for accuracy in ACCURACIES:
        assert coverage(simulated(design, accuracy, liking=0.5)["t"]) >= 0.93, accuracy


def drawn_runs(folder, seed, designs=10):
    """A row for each run on a random design: what kind it is, and whether it was covered."""
    random, rows = np.random.default_rng(seed), []
    for *family, _ in product(KINDS, LAYOUTS, (False, True), range(designs)):
        pairs, items, frame = random_design(random, *family)
        design = design_of(folder, pairs, items=items)
        for strength in (0, 0.5, 1, 3):
            listener = Listener(design, strength * random.integers(2), strength, frame)
            for accuracy in ACCURACIES * 2:
                wins, truth = listener.run(random, accuracy)
                low, high = design.estimate(design.unit_means(wins), "t").interval()
                rows.append((*family, strength, low <= truth.mean() <= high, high - low < 1))
    return pd.DataFrame(rows, columns=["kind", "layout", "item", "strength", "covered", "says"])


def test_on_random_designs(tmp_path):
    runs = drawn_runs(tmp_path, seed=0)
    assert runs.covered.mean() >= 0.93
    assert runs.groupby(["kind", "layout", "item", "strength"]).covered.mean().min() >= 0.9
    # An interval from 0 to 1 always covers, so the others must hold up without those.
    narrower = runs[runs.says]
    assert len(narrower) > len(runs) / 3 and narrower.covered.mean() >= 0.93
    assert narrower.groupby(["kind", "strength"]).covered.mean().min() >= 0.9


def test_overall_allows_for_a_phenomenon_that_has_one_noun(tmp_path):
    others = [(f"the b{n} c{n}", f"the c{n} b{n}") for n in range(200)]
    pairs = [*(("one", *own) for own in order(60, 1)), *(("many", *own) for own in others)]
    design = Design(write_gold(tmp_path / "gold.csv", pairs))
    assert coverage(simulated(design, 0.5)["overall"]) >= 0.93


def test_six_seeds_that_each_land_at_one_of_two_values_speak_for_the_learner(tmp_path):
    design, random = design_of(tmp_path, order(40, 40)), np.random.default_rng(0)
    runs = [
        1.0 * (random.random((6, 1600)) < random.choice([0.4, 0.6], (6, 1))) for _ in range(RUNS)
    ]
    assert coverage([(design.estimate(wins, "t"), 0.5) for wins in runs]) >= 0.93


@pytest.mark.parametrize("between_seeds", [0.1, 0.4])
def test_with_three_seeds(tmp_path, between_seeds):
    design, random = design_of(tmp_path, order(18, 18)), np.random.default_rng(0)
    places = design.gold.trials["id"].astype(int)

    def seeds(count):
        words = np.add.outer(*random.normal(0, 0.5, (2, 18))).ravel()[places]
        shifts = random.normal(0, between_seeds, (count, 1))
        return 1.0 * (words + shifts + random.normal(size=(count, len(words))) > 0)

    assert coverage([(design.estimate(seeds(3), "t"), 0.5) for _ in range(RUNS)]) >= 0.93
    for others in (3, 5):  # paired, and not
        runs = [(design.difference(seeds(3), seeds(others), "t"), 0) for _ in range(RUNS)]
        assert coverage(runs) >= 0.93
