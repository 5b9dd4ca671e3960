"""Which scorers are compared, and which of them can explain an effect away."""

from dataclasses import replace

import numpy as np
import pytest
from simulated_scorers import outcomes_with, simulated

from speechsyntax.evaluation.comparisons import comparisons_table, differences_table
from speechsyntax.evaluation.questions import open_questions
from speechsyntax.evaluation.scorers import Role, Scorer

APC = Scorer("apc", Role.LEARNER, "cds", 0).at(n=3)
OUTSIDE = Scorer("outside", Role.LEARNER)
COPY = Scorer("copy", Role.RIVAL, "cds").at(n=3)


@pytest.fixture
def verdicts_with(tmp_path):
    """`strong` scorers all get the same pairs right; `weak` ones are at chance."""
    outcomes = outcomes_with(tmp_path)
    right = simulated(np.random.default_rng(0), 2.5)

    def verdicts_with(strong, weak):
        outcomes.means = dict.fromkeys(strong, right) | dict.fromkeys(weak, np.full(320, 0.5))
        return {who.name: found.verdict for who, _, found in open_questions(outcomes)}

    return verdicts_with


@pytest.mark.parametrize(
    ("role", "verdict"),
    [(Role.RIVAL, "not supported"), (Role.BASELINE, "supported"), (Role.CEILING, "supported")],
)
def test_only_a_rival_explains(verdicts_with, role, verdict):
    assert verdicts_with([APC, Scorer("other", role)], [COPY]) == {"apc": verdict}


def test_a_rival_counts_where_it_suits(verdicts_with):
    untrained = replace(APC, name="untrained", role=Role.RIVAL, control_for=("apc",))
    assert verdicts_with([APC, OUTSIDE, untrained], [COPY]) == {
        "apc": "not supported",
        "outside": "supported",
    }
    for elsewhere in (COPY.at(n=5), replace(COPY, corpus="books")):
        assert verdicts_with([APC, OUTSIDE, elsewhere], [COPY]) == {
            "apc": "supported",
            "outside": "not supported",
        }


def test_learners_are_compared_when_they_differ_in_one_thing(tmp_path):
    outcomes, books = outcomes_with(tmp_path), replace(APC, corpus="books")
    levels = {APC: 0.5, APC.at(n=5): 0.6, books: 0.75, OUTSIDE: 1.0, COPY: 0.25}
    outcomes.means = {scorer: np.full(320, level) for scorer, level in levels.items()}
    table = comparisons_table([outcomes]).query("phenomenon == 'overall'").fillna("")
    columns = ["comparing", "first", "second", "corpus", "n", "difference"]
    assert table[columns].round(9).to_numpy().tolist() == [
        ["corpus", "cds", "books", "", 3, -0.25],
        ["model", "apc", "outside", "cds", 3, -0.5],
        ["model", "apc", "outside", "cds", 5, -0.4],
        ["model", "apc", "outside", "books", 3, -0.25],
        ["control", "outside", "copy", "cds", 3, 0.75],
    ]
    own = differences_table([outcomes]).query("phenomenon == 'overall'")
    assert own[["scorer", "control", "difference"]].to_numpy().tolist() == [["apc", "copy", 0.25]]
