from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sounds import write_rows

from speechsyntax.evaluation import comparisons
from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.intervals import Clusters, Estimate, holm
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.tables import over_seeds_table
from speechsyntax.evaluation.verdicts import Rule
from speechsyntax.papers.kando_miyao.about import About, Shown
from speechsyntax.papers.kando_miyao.claims import open_claims, paper_claims
from speechsyntax.papers.kando_miyao.setup import CorpusUsed
from speechsyntax.papers.kando_miyao.tables import chosen_n_table
from speechsyntax.stimuli.gold import SYNTACTIC, gold_from

WORDS = 40
CELLS = np.random.default_rng(0).permutation(WORDS**2)[:320]
ROWS = [
    (f"{number:03d}", f"{number}_{correct}", "B", "adj_noun_order", str(correct), text)
    for number, (a, n) in enumerate(zip(*np.divmod(CELLS, WORDS), strict=True))
    for correct, text in ((1, f"The adj{a} noun{n}"), (0, f"The noun{n} adj{a}"))
]
SHOWN = Shown("dev", [], "", "Not the paper's data or scale: a test.", "")
ABOUT = About({"cds": CorpusUsed("chat", "")}, [SHOWN], has_apc=True, variants={})
SCORERS = {
    "apc": Scorer("apc", Role.LEARNER, "cds").at(n=3),
    "copy": Scorer("copy", Role.RIVAL, "cds").at(n=3),
    "duration": Scorer("duration", Role.RIVAL, two_sided=True),
}


def simulated(random, effect=0.0):
    """Each adjective and each noun pushes its pairs one way."""
    adjectives, nouns = random.normal(0, 0.8, (2, WORDS))
    return 1.0 * (
        effect + adjectives[CELLS // WORDS] + nouns[CELLS % WORDS] + random.normal(size=320) > 0
    )


@pytest.fixture(scope="module")
def design():
    return Design(gold_from(pd.DataFrame(ROWS, columns=SYNTACTIC), Path("gold.csv")))


def test_intervals_cover_chance_where_naive_ones_do_not(design):
    random = np.random.default_rng(1)
    runs = [simulated(random) for _ in range(1000)]
    intervals = [design.estimate(wins, "adj_noun_order").interval() for wins in runs]
    assert 0.92 <= np.mean([low <= 0.5 <= high for low, high in intervals]) <= 0.99
    assert np.mean([abs(w.mean() - 0.5) <= 1.96 * w.std() / 320**0.5 for w in runs]) < 0.75


def test_a_planted_effect_is_found(design):
    random = np.random.default_rng(2)
    lows = [
        design.estimate(simulated(random, 0.8), "adj_noun_order").interval()[0] for _ in range(200)
    ]
    assert np.mean(np.array(lows) > 0.5) > 0.9


def test_intervals_allow_for_the_seed(design):
    random = np.random.default_rng(3)
    runs = [
        np.array([simulated(random, random.normal(0, 0.5)) for _ in range(3)]) for _ in range(400)
    ]

    def coverage(values):
        return np.mean([design.estimate(v, "adj_noun_order").p_value(0.5) > 0.05 for v in values])

    assert coverage(runs) >= 0.9
    assert coverage([run.mean(0) for run in runs]) < 0.7


@pytest.mark.parametrize("seed", range(5))
def test_the_jackknife_matches_leaving_each_word_out(seed):
    random = np.random.default_rng(seed)
    words = [
        set(random.choice(30, random.integers(1, 4), replace=False).tolist()) for _ in range(200)
    ]
    strata = random.choice(["a", "b"], 200)
    pushes = random.normal(size=30)
    values = np.array([pushes[list(own)].sum() for own in words]) + (strata == "a")

    def mean_without(word):
        left = np.array([word not in own for own in words])
        return sum((strata == s).mean() * values[left & (strata == s)].mean() for s in "ab")

    residuals = values - [values[strata == s].mean() for s in strata]
    variance = sum((mean_without(word) - values.mean()) ** 2 for word in range(30))
    variance -= sum((len(own) - 1) * r**2 for own, r in zip(words, residuals, strict=True)) / 200**2
    assert Clusters(words, list(strata)).estimate(values).standard_error ** 2 == pytest.approx(
        variance
    )


def test_forms_of_one_word_are_one_cluster():
    forms = ["prince", "princes", "princess", "princesses", "man", "men", "pony", "ponies"]
    rows = [(w, f"{w}{c}", "B", "x", c, f"The {w} saw herself") for w in forms for c in "10"]
    design = Design(gold_from(pd.DataFrame(rows, columns=SYNTACTIC), Path("gold.csv")))
    assert design.clusters["x"].count == 4


def test_a_perfect_score_on_few_pairs_is_not_certain():
    low, high = Clusters([[pair] for pair in range(10)]).estimate(np.ones(10)).interval()
    assert low < 0.8 and high == 1


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize(
    ("mean", "error", "above", "near"),
    [
        (0.7, 0.02, "supported", "not supported"),
        (0.5, 0.01, "not supported", "supported"),
        (0.55, 0.05, "inconclusive", "inconclusive"),
        (0.3, 0.02, "not supported", "not supported"),
    ],
)
def test_verdict_rules(mean, error, above, near):
    rule, found = Rule(null=0.5, margin=0.05, comparisons=1), Estimate(mean, error, 50)
    assert (rule.departs(found).verdict, rule.stays_near({"cell": found}).verdict) == (above, near)


def test_many_comparisons_weaken_a_verdict():
    found = Estimate(0.55, 0.02, 50)
    assert [Rule(0.5, 0.05, count).departs(found).verdict for count in (1, 18)] == [
        "supported",
        "inconclusive",
    ]


def outcomes_with(tmp_path, split="dev", **means):
    write_rows(tmp_path / "gold.csv", [SYNTACTIC, *ROWS])
    outcomes = Outcomes(tmp_path / "gold.csv", split)
    for scorer, values in means.items():
        outcomes.means[SCORERS[scorer]] = values
    return outcomes


@pytest.mark.parametrize(
    ("duration", "verdict", "explained_by"),
    [
        (1.0, "not supported", "duration"),
        (0.0, "not supported", "duration"),
        (0.5, "supported", ""),
    ],
)
def test_a_verdict_names_the_control_that_explains_it(tmp_path, duration, verdict, explained_by):
    random = np.random.default_rng(4)
    shown = outcomes_with(
        tmp_path,
        apc=simulated(random, 2.5),
        copy=simulated(random),
        duration=np.full(320, duration),
    )
    claims = [*paper_claims(shown, outcomes_with(tmp_path), ABOUT), *open_claims([shown], ABOUT)]
    paper, controlled = claims[0].found, claims[1].found
    assert (paper.verdict, paper.explained_by) == ("supported", explained_by)
    assert (controlled.verdict, controlled.explained_by) == (verdict, explained_by)
    assert claims[-1].found.explained_by == explained_by
    assert {claim.scope for claim in claims} == {SHOWN.apc_scope}
    untestable = [claim.found for claim in claims if "audiobooks" in claim.run]
    assert untestable and all(found.reason.startswith("not tested") for found in untestable)


def test_differences_are_paired(tmp_path):
    wins = simulated(np.random.default_rng(5))
    row = comparisons.differences_table([outcomes_with(tmp_path, apc=wins, copy=wins)]).iloc[0]
    assert (row.control, row.difference, row.p_holm) == ("copy", 0, 1)
    assert row.high < 0.03


def test_n_is_chosen_on_dev_alone(tmp_path):
    sets = [outcomes_with(tmp_path, split) for split in ("dev", "test")]
    for outcomes, by_n in zip(sets, ({1: 0.5, 2: 0.75}, {1: 1.0, 2: 0.25}), strict=True):
        outcomes.means = {SCORERS["apc"].at(n=n): np.full(320, value) for n, value in by_n.items()}
    row = chosen_n_table(over_seeds_table(sets)).iloc[0]
    assert (row.n, row.dev_accuracy, row.test_accuracy) == (2, 0.75, 0.25)
