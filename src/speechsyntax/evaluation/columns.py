"""The clusters that a user names by columns of the gold file."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.evaluation.clusters import Factor
from speechsyntax.io.tables import refuse_rows
from speechsyntax.stimuli.gold import ITEM, Gold


def column_factors(gold: Gold, columns: Sequence[str], path: Path) -> dict[str, Factor]:
    """For each unit, in order. An empty cell puts its pair in no cluster of that column."""
    names = list(dict.fromkeys(name.strip().lower() for name in columns))
    if absent := [name for name in names if name not in gold.own_columns]:
        raise UserError(
            f"{path}: has no column of your own named '{absent[0]}' to cluster the pairs by. "
            f"It has: {some_of(list(gold.own_columns), 20) or 'none'}. Add it, or name another."
        )
    cells = gold.own_columns[names].apply(_tidied)
    is_in_none = (cells == "").all(axis=1)
    trials = gold.trials.set_index("line", drop=False)
    refuse_rows(
        path,
        is_in_none[trials.line] & is_in_none[trials.bad_line].to_numpy(),
        f"the pair has no {' or '.join(names)} to be clustered by. Fill it in.",
    )
    for name in names:
        good = cells[name][trials.line]
        refuse_rows(
            path,
            good.groupby([trials.phenomenon, trials["id"]]).transform("nunique") > 1,
            f"{name} differs between this pair's voices. Voices are averaged, and not resampled, "
            "so it cannot cluster the pairs. Name another column; voices.csv shows each voice.",
        )
    return {name: _by_unit(cells[name], trials) for name in names}


def item_factors(gold: Gold) -> dict[str, Factor]:
    """One if a column `item` ties some pairs together, and otherwise none."""
    if ITEM not in gold.own_columns:
        return {}
    factor = _by_unit(_tidied(gold.own_columns[ITEM]), gold.trials)
    holders = Counter(item for items in factor for item in items)
    shared = [frozenset(item for item in items if holders[item] > 1) for items in factor]
    return {ITEM: shared} if any(shared) else {}


def _tidied(cells: pd.Series) -> pd.Series:
    return cells.str.casefold().str.split().str.join(" ")


def _by_unit(cells: pd.Series, trials: pd.DataFrame) -> Factor:
    units = [trials.phenomenon, trials.unit]
    found: dict[tuple[str, str], set[Hashable]] = defaultdict(set)
    for *unit, good, bad in zip(*units, cells[trials.line], cells[trials.bad_line], strict=True):
        found[tuple(unit)] |= {good, bad} - {""}
    return [frozenset(found[unit]) for unit in sorted(found)]
