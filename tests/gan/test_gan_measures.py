import numpy as np
import pandas as pd
import pytest
from gan_outputs import EXPERIMENT, WORDS, concatenating, outputs_where

from speechsyntax.config.schema import Code
from speechsyntax.figures.spectrograms import choose_examples
from speechsyntax.gan.listening.rates import code_effects, purity_table, rate_table, with_measures
from speechsyntax.gan.model.codes import code_draws, parse_code, sweep_codes, training_codes
from speechsyntax.gan.model.sweep import sweep_inputs


def test_the_grid_is_symmetric_and_holds_the_papers_and_the_users_codes():
    codes = sweep_codes(Code(), [1, 2, 50], [[0, 0, 7.5, 0, -1]])
    grid = {code for code, on_grid in codes.items() if on_grid}
    assert len(grid) == 31 * 3 * 2
    assert grid == {tuple(-entry for entry in code) for code in grid}
    assert {(-3, -2, -3, -2, 2), (0, -2, -2, -2, 0), (5, 0, 0, 0, 0), (0, 0, 7.5, 0, -1)} <= set(
        codes
    )
    assert sum(sweep_codes(Code("one-hot", 20), [1], []).values()) == 63 * 2


def test_every_code_gets_the_same_noise_and_the_control_pushes_it_as_far():
    first, second = (
        sweep_inputs(v, "trained", Code(), 10) for v in ([1, 0, 0, 0, 0], [0, -9, 0, 0, -9])
    )
    control = sweep_inputs([0, -9, 0, 0, -9], "noise", Code(), 10)
    assert np.array_equal(first[:, 5:], second[:, 5:]) and len(np.unique(first[:, 5])) == 10
    assert np.array_equal(control[:, :5], np.tile(np.eye(5), (2, 1)))
    assert control[:, 5:] - first[:, 5:] == pytest.approx(
        np.tile([0, -9, 0, 0, -9] + [0] * 90, (10, 1))
    )


def test_measures():
    transcripts = ["silence", "a", "a a", "b c a", "a c b", "c b a"]
    found = with_measures(pd.DataFrame({"code": "[0 -2]", "transcript": transcripts}), ("a", "b"))
    assert found.multi_word.tolist() == [0, 0, 1, 1, 1, 1]
    assert found.repetition.tolist() == [0, 0, 1, 0, 0, 0]
    assert found.withheld_pair.tolist() == [0, 0, 0, 0, 0, 1]


def test_rates_and_purity():
    outputs = outputs_where(concatenating)
    rates = rate_table(outputs, EXPERIMENT).query(
        "measure == 'multi_word' and condition == 'trained'"
    )
    assert dict(zip(rates.signed_size, rates.rate, strict=True)) == {-5: 1, -1: 1, 1: 0, 5: 0}
    assert (rates.outputs == 310).all() and (rates.high > rates.low).all()
    purity = purity_table(outputs, EXPERIMENT).query("scale == 5")
    assert (purity.transcript.tolist(), purity.share.tolist()) == (list(WORDS), [1] * 5)


def rates_at(outputs, size):
    rates = rate_table(outputs, EXPERIMENT).set_index(["condition", "signed_size", "measure"])
    return rates.sort_index().loc["trained", size]


def test_each_listener_has_its_own_rate():
    outputs = outputs_where(concatenating)
    outputs.loc[outputs["sample"] % 2 == 0, "recogniser_transcript"] = "a"
    rates = rates_at(outputs, -5)
    assert rates.loc["multi_word", ["rate", "recogniser_rate"]].tolist() == pytest.approx([1, 0.5])


@pytest.mark.parametrize("what", ["word", "place"])
def test_whether_a_code_sets_the_word_or_its_place(what):
    outputs, random = outputs_where(concatenating, samples=40), np.random.default_rng(0)
    by_code = outputs.code.map(lambda code: np.argmax(parse_code(code))).to_numpy()
    at_random = random.integers(5, size=len(outputs))
    words, places = (by_code, at_random) if what == "word" else (at_random, by_code)
    times = places * 0.3 + random.random(len(outputs)) * 0.2
    outputs = outputs.assign(model_transcript=np.array(WORDS)[words], word_times=times.astype(str))
    found = code_effects(outputs, EXPERIMENT)[["sets_word", "sets_place"]].to_numpy()
    assert found == pytest.approx(np.tile([1, 0] if what == "word" else [0, 1], (2, 1)), abs=0.05)


def test_the_authors_draw_gives_a_double_code_twice_as_often_as_a_single():
    draws = code_draws(Code("binary", 3, draw_with_replacement=True))
    codes, counts = np.unique(draws, axis=0, return_counts=True)
    assert len(draws) == 9 and counts.tolist() == codes.sum(1).tolist()
    assert np.array_equal(code_draws(Code("binary", 3)), training_codes(Code("binary", 3)))


def test_seeds_that_differ_widen_a_rate():
    outputs = outputs_where(concatenating, seeds=3)
    alike, unlike = (
        rates_at(outputs.assign(transcript=outputs.transcript.mask(silent, "silence")), -5)
        for silent in (outputs.index % 3 == 0, outputs.seed == 0)
    )
    assert alike.rate.multi_word == pytest.approx(2 / 3, abs=0.01) == unlike.rate.multi_word
    assert alike.low.multi_word > 0.55 and unlike.low.multi_word < 0.2


def test_an_example_is_one_that_both_listeners_hear_alike():
    outputs = outputs_where(concatenating)
    outputs.loc[outputs["sample"] != 7, "recogniser_transcript"] = "unintelligible"
    examples = choose_examples(outputs, EXPERIMENT)
    assert examples[["transcript", "sample", "times"]].iloc[1].tolist() == ["a b", 7, 10]
