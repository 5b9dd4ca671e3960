"""How far listeners agree, and what people heard when they did not know the condition."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.gan.listening.blind import GROUPS, REAL_GROUPS, groups_of
from speechsyntax.gan.listening.rates import by_listener, measures_in, with_word_measures
from speechsyntax.gan.listening.transcripts import RECOGNISER, TRAINED, TRANSCRIBER, words_in

PERSON = "person "  # and then their name
AGREEMENT = [
    "first", "second", "outputs", "same_words", "several_by_first", "several_by_second",
    "several_by_both", "kappa",
]  # fmt: skip
FACTORS = ["seed", "code", "sample"]
BY_EAR = ["person", "group", "measure", "clips", "rate", "low", "high"]


def agreement_table(outputs: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """On the trained generator's outputs. On controls, all would agree that there are no words."""
    outputs = outputs[outputs.condition == TRAINED].set_index("clip")
    columns = {TRANSCRIBER: "model_transcript", RECOGNISER: "recogniser_transcript"}
    models = {name: outputs[columns[name]] for name in by_listener(outputs)}
    answers = answers[answers["clip"].isin(outputs.index)].set_index("clip")
    people = {f"{PERSON}{name}": typed.transcript for name, typed in answers.groupby("person")}
    heard = pd.DataFrame({n: texts.map(words_in) for n, texts in (people | models).items()})

    rows = []
    for first, second in combinations(heard, 2):
        if not (known := heard[[first, second]].dropna()).empty:
            same = (known[first] == known[second]).mean()
            a, b = (known[name].map(len) > 1 for name in (first, second))
            shares = a.mean(), b.mean(), (a & b).mean()
            rows.append((first, second, len(known), same, *shares, kappa(a, b)))
    return pd.DataFrame(rows, columns=AGREEMENT)


def kappa(first: pd.Series, second: pd.Series) -> float:
    """Cohen's: 1 if two yes-or-no judgements always agree, and 0 if no more than by chance."""
    by_chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return ((first == second).mean() - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan


def rates_by_ear(
    outputs: pd.DataFrame, real: pd.DataFrame, answers: pd.DataFrame, withheld: Sequence[str]
) -> pd.DataFrame:
    """`real` has the `clip`, `group` and `said` of the real items."""
    generated = outputs.assign(group=groups_of(outputs))[["clip", "group", *FACTORS]]
    heard = with_word_measures(answers.merge(pd.concat([generated, real])), withheld)
    rows = [
        (person, group, *row)
        for person, typed in heard.groupby("person")
        for group in (*GROUPS.values(), *REAL_GROUPS.values())
        for row in _rates_in(typed[typed.group == group])
    ]
    return pd.DataFrame(rows, columns=BY_EAR)


def _rates_in(heard: pd.DataFrame) -> Iterator[tuple[str, int, float, float, float]]:
    if heard.empty:
        return
    shown, factors = heard[measures_in(heard)], [*FACTORS, "clip"]
    if heard.said.notna().all():
        shown, factors = shown.assign(exactly_right=heard.transcript == heard.said), ["clip"]
    clusters = Clusters([factor_of(heard[name]) for name in factors])
    for measure, values in shown.items():
        found = clusters.estimate(values.to_numpy(float))
        yield measure, len(heard), found.mean, *found.interval()
