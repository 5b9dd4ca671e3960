"""items.csv: every trial of every scorer. It can have millions of rows, so is written in parts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.evaluation.score_files import TrialScores
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.evaluation.tables import WHO, axes_of, labelled
from speechsyntax.io.tables import beside, write_table
from speechsyntax.stimuli.gold import Gold

TRIAL = ("phenomenon", "id", "voice", "good", "bad", "good_text", "bad_text")
SCORES = ("good_score", "bad_score", "outcome")


def write_items(
    sets: Sequence[tuple[str, Gold]],
    scorers: Sequence[tuple[int, Scorer]],
    all_scores: Iterable[TrialScores],
    path: Path,
) -> None:
    """Each scorer comes with its set's place in `sets`. `all_scores` is in their order."""
    ours = [*WHO, "split", *TRIAL, *SCORES, *axes_of(scorer for _, scorer in scorers)]
    trials = [beside(gold.trials[list(TRIAL)], gold.own_by_trial(), taken=ours) for _, gold in sets]
    columns = list(dict.fromkeys([*ours, *(column for table in trials for column in table)]))
    with path.open("w", encoding="utf-8", newline="") as file:
        write_table(pd.DataFrame(columns=columns), file)
        for (number, scorer), scores in zip(scorers, all_scores, strict=True):
            rows = trials[number].assign(
                good_score=scores.good, bad_score=scores.bad, outcome=scores.wins
            )
            rows = labelled(rows.dropna(subset="outcome"), scorer, sets[number][0])
            write_table(rows.reindex(columns=columns), file, header=False)
