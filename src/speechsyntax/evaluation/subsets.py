"""Score files that hold only some of a gold file's pairs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.evaluation.score_files import listed_pairs, read_scores
from speechsyntax.stimuli.gold import Gold

PAIR = ["phenomenon", "id"]


def scored_by_all(gold: Gold, files: Sequence[Path], is_declared: bool) -> tuple[Gold, str]:
    """The pairs that every file scores, and how many they are in words, if not all.

    A file may lack pairs if it has a row for each pair, or if the user has declared that it does.
    """
    trials = gold.trials
    is_kept = pd.Series(True, trials.index)
    for file in files:
        is_kept &= _pairs_in(file, trials, is_declared)
        if not is_kept.any():
            raise UserError(f"{file}: shares no pair with the files before it. Audit it alone.")
    if is_kept.all():
        return gold, ""
    kept, whole = (len(rows.drop_duplicates(PAIR)) for rows in (trials[is_kept], trials))
    subset = replace(gold, trials=trials[is_kept].reset_index(drop=True))
    return subset, f"a subset: {kept:,} of the {whole:,} pairs"


def _pairs_in(file: Path, trials: pd.DataFrame, is_declared: bool) -> pd.Series | bool:
    """For each trial, whether its pair is scored in any voice. `read_trials` checks the rest."""
    if (listed := listed_pairs(file)) is not None:
        pairs = set(zip(listed.filename_correct, listed.filename_wrong, strict=True))
        is_whole = pd.Series([pair in pairs for pair in zip(trials.good, trials.bad, strict=True)])
    elif is_declared:
        scored = set(read_scores(file)) & {*trials.good, *trials.bad}
        is_whole = trials.good.isin(scored) & trials.bad.isin(scored)
        if halves := sorted(scored - {*trials.good[is_whole], *trials.bad[is_whole]}):
            raise UserError(
                f"{file}: scores {some_of(halves)}, but not the other sentence of that pair, so it "
                "may have been cut off. A subset must hold whole pairs."
            )
    else:
        return True
    if not is_whole.any():
        return True
    return is_whole.groupby([trials[column] for column in PAIR]).transform("any")
