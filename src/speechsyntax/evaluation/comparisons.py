"""Tables that pool or compare scorers."""

from typing import Any

import numpy as np
import pandas as pd

from speechsyntax.evaluation.intervals import holm
from speechsyntax.evaluation.outcomes import Outcomes, Who
from speechsyntax.papers.kando_miyao.published import TABLE2
from speechsyntax.settings.schema import CONTROLS
from speechsyntax.stimuli.gold import OVERALL

ACCURACY_COLUMNS = [
    "corpus",
    "scorer",
    "n",
    "seed",
    "split",
    "phenomenon",
    "pairs",
    "accuracy",
    "low",
    "high",
]


def labelled(table: pd.DataFrame, who: Who, split: str) -> pd.DataFrame:
    whole_numbers = dict.fromkeys(("n", "seed", "step"), "Int64")
    return table.assign(**who._asdict(), split=split).astype(whole_numbers | {"corpus": str})


def accuracy_table(sets: list[Outcomes]) -> pd.DataFrame:
    tables = [
        labelled(s.design.table(means), who, s.split)
        for s in sets
        for who, means in s.means.items()
    ]
    return pd.concat(tables)[ACCURACY_COLUMNS]


def over_seeds_table(sets: list[Outcomes]) -> pd.DataFrame:
    """`p_holm` allows for every n and phenomenon of one scorer, corpus and split."""
    tables = []
    for outcomes in sets:
        for who in dict.fromkeys(who._replace(seed=None) for who in outcomes.means):
            means = outcomes.by_seed(who.scorer, who.corpus, [who.n], who.step)
            tables.append(
                labelled(outcomes.design.table(means), who, outcomes.split).assign(seeds=len(means))
            )
    table = pd.concat(tables, ignore_index=True)
    table["p_holm"] = _adjusted(table, ["corpus", "scorer", "split"])
    columns = [column.replace("seed", "seeds") for column in ACCURACY_COLUMNS]
    return table[[*columns, "p", "p_holm", *(["step"] if table.step.notna().any() else [])]]


def differences_table(sets: list[Outcomes]) -> pd.DataFrame:
    """APC minus each control, pair by pair. `p_holm` allows for all rows of a corpus and split."""
    rows = []
    for outcomes in sets:
        for corpus, n in dict.fromkeys(
            (who.corpus, who.n) for who in outcomes.means if who.scorer == "apc"
        ):
            apc = outcomes.by_seed("apc", corpus, [n])
            for control in CONTROLS:
                other = outcomes.by_seed(control, corpus, [n])
                for phenomenon in outcomes.design.rows if len(other) else ():
                    found = outcomes.design.estimate(apc - other, phenomenon)
                    measures = found.mean, *found.interval(lowest=-1), found.p_value(0)
                    rows.append((corpus, control, n, outcomes.split, phenomenon, *measures))
    columns = ["corpus", "control", "n", "split", "phenomenon", "difference", "low", "high", "p"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(p_holm=_adjusted(table, ["corpus", "split"]))


def _adjusted(table: pd.DataFrame, family: list[str]) -> pd.Series:
    return table.groupby(family, dropna=False).p.transform(lambda p: holm(np.asarray(p, float)))


def chosen_n_table(over_seeds: pd.DataFrame) -> pd.DataFrame:
    """The n that is best on dev (the smallest, in a tie), and what it then scores on test."""
    apc = over_seeds[over_seeds.scorer == "apc"]
    dev = apc[apc.split == "dev"].sort_values(["accuracy", "n"], ascending=[False, True])
    key = ["corpus", "phenomenon", "n"]
    best = dev.drop_duplicates(key[:2])[[*key, "accuracy"]].rename(
        columns={"accuracy": "dev_accuracy"}
    )
    test = apc[apc.split == "test"].set_index(key)[["accuracy", "low", "high"]].add_prefix("test_")
    return best.merge(test.reset_index(), "left", key).sort_values(key)


def table2(over_seeds: pd.DataFrame, about: dict[str, Any]) -> pd.DataFrame:
    """Overall accuracy by n, each column followed by the paper's for that kind of corpus."""
    overall = over_seeds[(over_seeds.scorer == "apc") & (over_seeds.phenomenon == OVERALL)]
    columns = {}
    for (corpus, split), own in overall.groupby(["corpus", "split"]):
        columns[f"{corpus}_{split}"] = ours = own.set_index("n").accuracy
        if paper := TABLE2.get((about["corpora"][corpus]["kind"], split)):
            columns[f"{corpus}_{split}_paper"] = pd.Series(paper, range(1, 17)).reindex(ours.index)
    return pd.DataFrame(columns).rename_axis("n").reset_index().assign(data=about["caption"])
