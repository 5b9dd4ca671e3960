"""What ties pairs together, and how little a small or repeated set can show."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from commands import speechsyntax
from designs import agreement, crossed, design_of, order, write_gold

from speechsyntax.config.errors import UserError
from speechsyntax.evaluation.accuracy import Design, evaluate
from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.evaluation.intervals import Estimate, Part, Scale


def interval(folder, pairs, outcomes):
    design = design_of(folder, pairs)
    wins = np.array(outcomes, float)[design.gold.trials["id"].astype(int)]
    return design.estimate(design.unit_means(wins), "t").interval()


def random_outcomes(pairs, seed=0):
    return np.random.default_rng(seed).random(len(pairs)) < 0.7


@pytest.mark.parametrize("seed", range(5))
def test_the_variance_matches_leaving_each_cluster_out(seed):
    random = np.random.default_rng(seed)
    cells = random.permutation(15 * 20)[:150]
    labels = np.divmod(cells, 20)
    values = sum(random.normal(size=20)[own] for own in labels) + random.normal(size=150)
    alone = (values - values.mean()) ** 2 / (150 * 149)
    variance = alone.sum()
    for own in labels:
        left = [own != cluster for cluster in set(own)]
        moves = [(values[kept].mean() - values.mean()) ** 2 for kept in left]
        variance += sum(moves) - sum(alone[~kept].sum() / kept.mean() for kept in left)
    found = Clusters([factor_of(own) for own in labels]).estimate(values, Scale.UNBOUNDED)
    assert found.standard_error**2 == pytest.approx(variance)


@pytest.mark.parametrize("seed", range(20))
def test_the_p_value_and_the_smallest_effect_agree_with_the_interval(seed):
    random = np.random.default_rng(seed)
    scale, null = [(Scale.SHARE, 0.5), (Scale.DIFFERENCE, 0)][seed % 2]
    items = Part(random.uniform(0.01, 0.15) ** 2, random.uniform(2, 50))
    sizes = items, None, scale, 100, random.integers(1, 30)
    for mean in np.linspace(*scale.value, 21):
        found = Estimate(mean, *sizes)
        low, high = found.interval()
        assert scale.value[0] <= low <= mean <= high <= scale.value[1]
        is_effect = not low <= null <= high
        assert (found.p_value(null) < 0.05) == is_effect
        assert (abs(mean - null) > found.smallest_effect(null, np.sign(mean - null))) == is_effect


def test_a_repeated_pair_is_the_evidence_of_one(tmp_path):
    assert interval(tmp_path, order(1, 1) * 30, [1] * 30) == (0, 1)
    pairs = order(6, 5)
    outcomes = random_outcomes(pairs)
    once = interval(tmp_path, pairs, outcomes)
    assert interval(tmp_path, pairs * 4, [*outcomes] * 4) == pytest.approx(once)


def test_one_word_that_recurs_by_the_way_does_not_merge_the_pairs(tmp_path):
    pairs = [*crossed("n{0} v{0}s", "n{0} v{0}", 39), ("n0 was", "n0 were")]
    assert np.ptp(interval(tmp_path, pairs, [1, 0] * 20)) < 0.4


BOTH_WAYS = [(f"n{n} is", f"n{n} are")[:: (-1) ** n] for n in range(40)]


@pytest.mark.parametrize(
    ("pairs", "frame"),
    [
        (order(6, 6), ["el"]),
        (crossed("a{0} of n{1}", "n{1} of a{0}", 6, 6), ["of"]),
        (crossed("n{0} v{1} gone home", "n{0} gone home", 6, 6), ["gone", "home"]),
        (BOTH_WAYS, ["is", "are"]),
    ],
)
def test_a_word_that_stays_in_its_place_is_the_frame(tmp_path, pairs, frame):
    design = design_of(tmp_path, pairs)
    assert design.samples["t"].frame == frame and f"“{frame[-1]}”." in next(design.notes())
    assert design.estimate(np.ones(len(pairs)), "t").interval()[0] > 0.5


@pytest.mark.parametrize(
    ("pairs", "named"),
    [
        (order(40, 1), "“n0”"),
        (order(60, 5), "“n4”"),
        (crossed("n{0} is", "n{0} are", 40), "“are”"),
        (crossed("n{0} is", "n{0} are", 300) + BOTH_WAYS, "“are”"),
        (crossed("d{2} a{0} n{1}", "d{2} n{1} a{0}", 20, 20, 2), "“d0”, “d1”"),
        (crossed("n{0} did not v{0}", "n{0} did did not v{0}", 40), "“did”"),
        (crossed("n{0} is a{0}", "is a{0}", 40), "“is”"),
        (
            crossed("he v{0} n{0}", "him v{0} n{0}", 40)
            + crossed("n{0} v{0} him", "n{0} v{0} he", 40),
            "“h",
        ),
        (
            [(f"{f'x{a} ' * (a % 3)}a{a} n{a % 2}", f"n{a % 2} a{a}") for a in range(60)],
            "“n0”, “n1”",
        ),
    ],
    ids=[
        "one",
        "five",
        "one way",
        "mostly one way",
        "two articles",
        "doubled",
        "made first",
        "balanced over two places",
        "at several places",
    ],
)
def test_a_few_words_that_move_or_vary_show_nothing_and_are_named(tmp_path, pairs, named):
    design = design_of(tmp_path, pairs)
    assert design.estimate(np.ones(len(pairs)), "t").interval()[0] < 0.5
    *_, note = design.notes()
    assert named in note and ("--clusters" in note or "wrong as often as right" in note)


def test_naming_the_clusters_does_not_hide_a_word_that_gives_the_answer_away(tmp_path):
    pairs = [("t", *own) for own in crossed("n{0} is", "n{0} are", 40)]
    design = Design(write_gold(tmp_path / "gold.csv", pairs, items=range(40)), ["item"])
    assert design.estimate(np.ones(40), "t").interval()[0] < 0.5


def test_a_liking_for_the_commoner_form_is_no_effect(tmp_path):
    is_right = [n % 20 < 11 for n in range(2000)]
    pairs = [(f"n{n} is", f"n{n} are")[:: 1 if own else -1] for n, own in enumerate(is_right)]
    assert interval(tmp_path, pairs, is_right)[0] < 0.5


def test_naming_the_clusters_makes_two_articles_the_frame(tmp_path):
    pairs = crossed("d{1} a{0} n{0}", "d{1} n{0} a{0}", 20, 2)
    gold = write_gold(tmp_path / "g.csv", [("t", *own) for own in pairs], items=np.arange(40) // 2)
    lows = [Design(gold, own).estimate(np.ones(40), "t").interval()[0] for own in ([], ["item"])]
    assert lows[0] == 0 and lows[1] > 0.75


def test_many_words_that_replace_each_other_stay_a_sample(tmp_path):
    one_way = [(f"a{a} laughs{a}", f"b{b} laughs{a}") for a, b in product(range(15), repeat=2)]
    pairs = one_way + [
        (bad.replace("laughs", "rusts"), good.replace("laughs", "rusts")) for good, bad in one_way
    ]
    assert interval(tmp_path, pairs, random_outcomes(pairs))[0] > 0.55


def test_the_field_cases(reference_data):
    def low(name):
        files = (
            reference_data / f"field/scores/{name}-{own}" for own in ("gold.csv", "scores.txt")
        )
        return evaluate(*files).low[0]

    assert low("repeated") == 0 and low("one-noun") < 0.5 and low("one-noun") <= low("two-nouns")


@pytest.mark.parametrize(
    ("word", "space"),
    [
        (lambda number: f"{chr(0x430 + number % 30)}{chr(0x430 + number // 30)}", " "),
        (lambda number: f"{chr(0x915 + number % 30)}\u093f{chr(0x915 + number // 30)}\u094b", " "),
        (lambda number: chr(0x4E00 + number), ""),
    ],
    ids=["Cyrillic", "Devanagari", "Chinese"],
)
@pytest.mark.parametrize("pairs", [order(8, 9), agreement(7, 8)], ids=["order", "agreement"])
def test_the_interval_is_the_same_in_any_language(tmp_path, pairs, word, space):
    words = sorted({own for pair in pairs for text in pair for own in text.split()})
    translated = [
        ["… " + space.join(word(words.index(own)) for own in text.split()) for text in pair]
        for pair in pairs
    ]
    outcomes = np.repeat(random_outcomes(pairs)[::8], 8)
    expected = interval(tmp_path, pairs, outcomes)
    assert interval(tmp_path, translated, outcomes) == pytest.approx(expected)


@pytest.fixture
def by_item(tmp_path):
    """Forty pairs with no word in common, in ten items, each of which is all right or all wrong."""
    gold = write_gold(tmp_path / "gold.csv", [("t", *own) for own in crossed("a{0}", "b{0}", 40)])
    table = pd.read_csv(gold)
    items = [[f"Story {n // 4}", f"story\xa0{n // 4}"][n % 2] for n in table["id"]]
    table.assign(Item=items, lab="ours").to_csv(gold, index=False)
    scores = table.assign(score=table.correct * np.where(table["id"] < 28, 1, -1))
    scores[["filename", "score"]].to_csv(tmp_path / "s.txt", sep=" ", header=False, index=False)
    return gold, tmp_path / "s.txt"


def test_named_columns_cluster_the_pairs(tmp_path, by_item):
    assert evaluate(*by_item).low[0] < 0.5  # a column named item counts unasked
    named = evaluate(*by_item, ["ITEM"]).iloc[0]
    assert (named.low, named.high) == pytest.approx(
        Clusters([factor_of(range(10))]).estimate(1.0 * (np.arange(10) < 7)).interval()
    )
    assert str(named.low)[:8] in speechsyntax("evaluate", *by_item, "--clusters", "item").stdout
    assert evaluate(*by_item, ["item", "lab"]).loc[0, ["low", "high"]].tolist() == [0, 1]


def test_a_named_column_must_be_there_and_be_filled_in(by_item):
    with pytest.raises(UserError, match=r"gold\.csv: has no column .*'noun'.* item, lab"):
        Design(by_item[0], ["noun"])
    table = pd.read_csv(by_item[0])
    again = table.assign(voice="C", filename=table.filename + "C", lab="theirs")
    pd.concat([table, again]).to_csv(by_item[0], index=False)
    with pytest.raises(UserError, match="lab differs between this pair's voices"):
        Design(by_item[0], ["lab"])
    table.assign(Item=table.Item.mask(table["id"] == 3)).to_csv(by_item[0], index=False)
    with pytest.raises(UserError, match="line 8: the pair has no item"):
        Design(by_item[0], ["item"])
