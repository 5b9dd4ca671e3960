"""Tables of accuracy. Each scorer's open axes are its last columns, and `split` names the set."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from speechsyntax.config.schema import BASE
from speechsyntax.evaluation.intervals import holm
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import HOURS, VARIANT, Scorer, Value, size_in_hours

WHO = ("corpus", "scorer", "n", "seed")
MEASURES = ("split", "phenomenon", "pairs", "accuracy", "low", "high")


def axes_of(scorers: Iterable[Scorer]) -> list[str]:
    """Those that have no fixed column."""
    return list(dict.fromkeys(a for scorer in scorers for a, _ in scorer.axes if a not in WHO))


def axes_in(sets: Sequence[Outcomes]) -> list[str]:
    return axes_of(scorer for outcomes in sets for scorer in outcomes.means)


def labelled(table: pd.DataFrame, scorer: Scorer, pair_set: str) -> pd.DataFrame:
    return with_cells(table, scorer.labels).assign(split=pair_set)


def with_cells(table: pd.DataFrame, cells: Mapping[str, Value]) -> pd.DataFrame:
    # As objects, or a whole number would get a decimal point wherever another row has none.
    return table.assign(**{k: pd.Series(cell, table.index, object) for k, cell in cells.items()})


def joined(tables: Sequence[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table.reindex(columns=list(dict.fromkeys(columns)))


def adjusted(table: pd.DataFrame, family: Sequence[str]) -> pd.Series:
    """`p`, allowing for all rows of one variant that agree in the columns of `family`."""
    groups = table.groupby([*family, *{VARIANT}.intersection(table)], dropna=False, sort=False)
    return groups.p.transform(lambda p: holm(np.asarray(p, float)))


def base_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table[table[VARIANT] == BASE].drop(columns=VARIANT) if VARIANT in table else table


def main_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Of the config as it stands, and of each corpus's largest subset."""
    table = base_rows(table)
    if HOURS not in table:
        return table
    sizes = table[HOURS].map(size_in_hours, na_action="ignore").astype(float)
    is_smaller = sizes < sizes.groupby(table.corpus).transform("max")
    return table[~is_smaller].drop(columns=HOURS)


def accuracy_table(sets: Sequence[Outcomes]) -> pd.DataFrame:
    tables = [
        labelled(outcomes.design.table(means), scorer, outcomes.pair_set)
        for outcomes in sets
        for scorer, means in outcomes.means.items()
    ]
    return joined(tables, [*WHO, *MEASURES, *axes_in(sets)])


def over_seeds(outcomes: Outcomes, pooled: Scorer) -> pd.DataFrame:
    means = outcomes.by_seed(pooled)
    table = outcomes.design.table(means).assign(seeds=len(means), role=str(pooled.role))
    return labelled(table, pooled, outcomes.pair_set)


def over_seeds_table(sets: Sequence[Outcomes]) -> pd.DataFrame:
    tables = [over_seeds(outcomes, scorer) for outcomes in sets for scorer in outcomes.pooled()]
    columns = ["corpus", "scorer", "n", "seeds", *MEASURES, "p", "p_holm", "role", *axes_in(sets)]
    table = joined(tables, columns)
    return table.assign(p_holm=adjusted(table, ["corpus", "scorer", "split"]))


def voices_table(sets: Sequence[Outcomes]) -> pd.DataFrame:
    tables = [_by_voice(outcomes, scorer) for outcomes in sets for scorer in outcomes.means]
    return joined(tables, [*WHO, "split", "voice", "phenomenon", "accuracy", *axes_in(sets)])


def _by_voice(outcomes: Outcomes, scorer: Scorer) -> pd.DataFrame:
    design, wins = outcomes.design, outcomes.wins[scorer].astype(float)
    rows, voices = [], design.gold.trials.voice
    for voice in sorted(voices[~np.isnan(wins)].unique()):
        means = pd.Series(design.unit_means(np.where(voices == voice, wins, np.nan)))
        rows += [(voice, name, means.iloc[units].mean()) for name, units in design.rows.items()]
    table = pd.DataFrame(rows, columns=["voice", "phenomenon", "accuracy"])
    return labelled(table, scorer, outcomes.pair_set)
