"""What ties pairs together, and how little a small or repeated set can show."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from commands import speechsyntax
from designs import agreement, crossed, design_of, order, write_gold

from speechsyntax.evaluation.accuracy import Design, evaluate
from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.evaluation.intervals import Estimate, Part, Scale
from speechsyntax.settings.errors import UserError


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


@pytest.mark.parametrize("seed", range(8))
def test_another_noun_with_the_same_outcomes_never_widens_the_interval(tmp_path, seed):
    random = np.random.default_rng(seed)
    pushes = np.add.outer(random.normal(size=6), random.normal(size=4)).ravel()
    outcomes = pushes + random.normal(size=24) > (-1 if seed else -99)
    widths = [
        np.ptp(
            interval(
                tmp_path,
                crossed("d{1} n{0} v{2}s", "d{1} n{0} v{2}", nouns, 6, 4),
                [*outcomes] * nouns,
            )
        )
        for nouns in (1, 2, 3, 8)
    ]
    assert all(later <= earlier + 1e-9 for earlier, later in combinations(widths, 2))


def test_one_word_that_recurs_by_the_way_does_not_merge_the_pairs(tmp_path):
    pairs = [*crossed("n{0} is", "n{0} are", 39), ("n0 was", "n0 were")]
    assert np.ptp(interval(tmp_path, pairs, [1, 0] * 20)) < 0.4


def test_one_noun_shows_nothing_and_is_named(tmp_path):
    pairs = crossed("d{0} dog v{1}s", "d{0} dog v{1}", 6, 4)
    assert interval(tmp_path, pairs, [1] * 24)[0] < 0.5
    assert "“dog”" in design_of(tmp_path, pairs).on_frame_words()


def test_two_articles_in_a_large_set_are_its_frame(tmp_path):
    pairs = crossed("{2} a{0} n{1}", "{2} n{1} a{0}", 20, 20, 2)
    design, random = design_of(tmp_path, pairs), np.random.default_rng(0)
    has_second = design.gold.trials.good_text.str.startswith("1").to_numpy()
    wins = 1.0 * (random.random(800) < np.where(has_second, 0.7, 0.8))
    assert design.estimate(wins, "t").interval(comparisons=96)[0] > 0.6
    assert "“0”, “1”." in design.on_frame_words()


def test_many_words_that_replace_each_other_stay_a_sample(tmp_path):
    pairs = crossed("a{0} laughs", "b{1} laughs", 15, 15) + crossed(
        "b{1} rusts", "a{0} rusts", 15, 15
    )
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
