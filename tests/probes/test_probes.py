"""The probes: folds that cannot leak, chance where there is no cue, and a cue where there is."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sounds import write_rows

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.features.shards import INDEX, ShardWriter
from speechsyntax.io.files import write_json
from speechsyntax.probes.about import ProbedSet
from speechsyntax.probes.folds import CLIPS, SENTENCES, WORDS, disjoint_folds, folds_of
from speechsyntax.probes.states import save_states
from speechsyntax.probes.table import TOO_FEW, ProbedPairs, cross_validated, probe_wins
from speechsyntax.stimuli.gold import read_gold

FEATURES = 24


def write_pairs(folder, pairs):
    """Stored stimuli in two voices. A sentence that recurs is the same clip."""
    rows = [("id", "filename", "voice", "type", "correct", "transcription")]
    for (number, pair), voice, side in product(enumerate(pairs), "AB", (0, 1)):
        rows.append(
            (number, pair[side].replace(" ", "_") + voice, voice, "rule", 1 - side, pair[side])
        )
    write_rows(folder / "gold.csv", rows)
    names = read_gold(folder / "gold.csv").filenames
    write_json(folder / "names.json", {"names": names, "rows": list(range(len(names)))})
    np.save(folder / "index.npy", np.zeros(len(names), INDEX))
    with ShardWriter(folder, 1, "<f4"):
        return names


def order_pairs(words):
    return [(f"the a{a}x n{n}x", f"the n{n}x a{a}x") for a, n in product(range(words), repeat=2)]


def states_of(names, random, cue=0.0):
    """Each word has its own sound in each place. The cue says that an adjective is first."""
    sounds = {}
    states = random.normal(size=(len(names), FEATURES))
    for state, name in zip(states, names, strict=True):
        for placed in enumerate(name[:-1].split("_")):
            state += sounds.setdefault(placed, random.normal(size=FEATURES))
        state[0] += cue * name.startswith("the_a")
    return states


def probed(folder, pairs, trained, untrained=0.0, log_mel=0.0):
    names, random = write_pairs(folder, pairs), np.random.default_rng(0)
    found = ProbedPairs(ProbedSet("dev", "a test", ()), folder)
    for scorer, cues, first in (
        (Scorer("log-mel", Role.BASELINE), [log_mel], 0),
        (Scorer("apc", Role.LEARNER), trained, 1),
        (Scorer("untrained", Role.BASELINE), [untrained] * len(trained), 1),
    ):
        save_states(np.stack([states_of(names, random, cue) for cue in cues], 1), first, folder)
        found.probe(scorer, folder)
    return found.table().query("phenomenon == 'rule'").set_index(["scorer", "layer"])


def test_a_planted_cue_is_found_in_its_layer_alone(tmp_path):
    table = probed(tmp_path, order_pairs(20), trained=[0, 12, 0])
    assert table.counts["apc"].tolist() == [False, True, False]
    assert table.accuracy["apc", 2] > 0.95 and set(table.held_out) == {WORDS}
    assert set(table.shared_words) == {"the"}


@pytest.mark.parametrize("baseline", ["untrained", "log_mel"])
def test_a_cue_that_a_baseline_has_too_does_not_count(baseline, tmp_path):
    row = probed(tmp_path, order_pairs(20), trained=[12], **{baseline: 12}).loc["apc", 1]
    assert row.low > 0.5 and row[f"low_over_{baseline}"] < 0 and not row.counts


@pytest.mark.parametrize("shuffled", [True, False], ids=["shuffled labels", "no cue"])
def test_without_an_answer_the_probe_is_at_chance_and_its_interval_says_so(shuffled, tmp_path):
    names, random = write_pairs(tmp_path, order_pairs(12)), np.random.default_rng(0)
    pairs = ProbedPairs(ProbedSet("dev", "a test", ()), tmp_path)
    design, found = pairs.design, []
    for _ in range(100):
        states = states_of(names, random, cue=12 * shuffled)
        swapped = shuffled & (random.random(144) < 0.5)[design.unit_of_trial]
        good, bad = np.where(swapped, [pairs.bad, pairs.good], [pairs.good, pairs.bad])
        wins = probe_wins(
            states[good], states[bad], design.unit_of_trial, pairs.folds["rule"].folds
        )
        found.append(cross_validated(design.estimate(design.unit_means(wins), "rule")))
    assert np.mean([own.mean for own in found]) == pytest.approx(0.5, abs=0.025)
    assert sum(low > 0.5 or high < 0.5 for low, high in (own.interval() for own in found)) <= 7


def test_the_probe_is_a_ridge_classifier_of_gaps_in_either_order():
    random = np.random.default_rng(0)
    good, bad = random.normal(size=(2, 60, 5)) * [1, 10, 100, 1, 1]
    folds = disjoint_folds([{unit} for unit in range(30)], 0.8)
    wins, units = probe_wins(good, bad, np.arange(60) // 2, folds), np.arange(60) // 2
    for fold in folds:
        gaps = (good - bad)[np.isin(units, fold.taught)]
        both, labels = np.r_[gaps, -gaps], np.repeat([1, -1], len(gaps))
        x = both / both.std(0)
        weights = np.linalg.solve(x.T @ x + 2 * 5 * np.eye(5), x.T @ labels) / both.std(0)
        tested = np.isin(units, fold.tested)
        assert (wins[tested] == ((good - bad)[tested] @ weights > 0)).all()
    assert (probe_wins(good, good * (1 + 1e-7), units, folds) == 0.5).all()


@pytest.mark.parametrize("seed", range(5))
def test_each_pair_is_tested_once_and_shares_no_mark_with_its_teachers(seed):
    random = np.random.default_rng(seed)
    marks = [{("own", n), *random.integers(10 + 20 * seed, size=2).tolist()} for n in range(80)]
    folds = disjoint_folds(marks, 1 / 3)
    assert sorted(np.concatenate([fold.tested for fold in folds])) == list(range(80))
    for taught, tested in folds:
        held = set().union(*(marks[n] for n in tested))
        assert taught.tolist() == [n for n, own in enumerate(marks) if held.isdisjoint(own)]


def test_babyslms_folds_share_no_noun_verb_or_adjective_in_any_form(reference_data):
    design = Design(reference_data / "babyslm/syntactic/dev/gold.csv")
    function_words = {"the", "himself", "herself", "themselves", "each", "many"}

    def words_in(units):
        words = {word for unit in units for side in design.words_of_unit[unit] for word in side}
        return {word.removesuffix("s").replace("men", "man") for word in words - function_words}

    for phenomenon in design.phenomena:
        found = folds_of(design, phenomenon)
        assert found.held_out == WORDS
        assert all(words_in(taught).isdisjoint(words_in(tested)) for taught, tested in found.folds)


def test_where_words_cannot_be_held_out_sentences_still_are(tmp_path):
    words = [f"w{n}x" for n in range(24)]
    random = np.random.default_rng(0)
    sentences = [" ".join(random.choice(words, 6, replace=False)) for _ in range(40)]
    write_pairs(
        tmp_path, [(f"{own} is", f"{own} {bad}") for own in sentences for bad in ("am", "be")]
    )
    design = Design(tmp_path / "gold.csv")
    found = folds_of(design, "rule")
    assert found.held_out == SENTENCES
    for fold in found.folds:
        taught, tested = ({tuple(design.words_of_unit[u][0]) for u in own} for own in fold)
        assert taught.isdisjoint(tested)


def test_the_users_clusters_are_held_out_and_unknown_sentences_are_owned_up_to(tmp_path):
    write_pairs(tmp_path, [(f"good{n}", f"bad{n}") for n in range(80)])
    gold = pd.read_csv(tmp_path / "gold.csv")
    gold.assign(verb=gold.id % 10, text_is_file_name=1).to_csv(tmp_path / "gold.csv", index=False)
    design = Design(tmp_path / "gold.csv", ["verb"])
    verbs = np.array([int(good[0].removeprefix("good")) % 10 for good, _ in design.words_of_unit])
    found = folds_of(design, "rule")
    assert found.held_out == CLIPS
    assert all({*verbs[taught]}.isdisjoint(verbs[tested]) for taught, tested in found.folds)


def test_too_few_pairs_give_a_row_that_says_so(tmp_path):
    table = probed(tmp_path, order_pairs(2), trained=[12])
    assert set(table.held_out) == {TOO_FEW} and table.accuracy.isna().all()
