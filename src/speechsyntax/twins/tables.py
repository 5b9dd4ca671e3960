"""twins.csv, and the count of what became of each word's recordings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.corpora.inventory import name_of
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.score_files import read_stored
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.gan.word_files import LeftOut
from speechsyntax.io.tables import read_table
from speechsyntax.twins.about import Contrast
from speechsyntax.twins.cells import CELLS
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.takes import FATE_COLUMNS


def differences(
    stimuli: Path, scores: Mapping[Scorer, Path], contrasts: Sequence[Contrast], data: str
) -> pd.DataFrame:
    outcomes = Outcomes(stimuli / "gold.csv", "twins")
    design = outcomes.design
    for scorer, folder in scores.items():
        outcomes.add(scorer, read_stored(folder, design.gold).wins)
    rows = []
    for cell in CELLS:
        for contrast in contrasts:
            first, second = outcomes.by_seed(contrast.first), outcomes.by_seed(contrast.second)
            difference = design.difference(first, second, cell.phenomenon)
            low, high = difference.interval()
            rows.append(
                {
                    "rule": cell.rule,
                    "test": cell.test,
                    "scorer": contrast.name,
                    "difference": difference.mean,
                    "low": low,
                    "high": high,
                    "accuracy": design.estimate(first, cell.phenomenon).mean,
                    "compared_accuracy": design.estimate(second, cell.phenomenon).mean,
                    "compared_with": contrast.compared_with,
                    "pairs": design.pairs[cell.phenomenon],
                    "seeds": len(first),
                    "data": data,
                }
            )
    return pd.DataFrame(rows)


def word_fates(lexicon: Lexicon, takes: Path, left_out: LeftOut) -> pd.DataFrame:
    read = read_table(takes / "takes.csv", FATE_COLUMNS).astype({"recordings": int})
    table = pd.DataFrame([*read.itertuples(index=False), *left_out], columns=list(FATE_COLUMNS))
    table = table.groupby(["word", "fate"], as_index=False).sum()
    classes = {name_of(word): own for word, own in lexicon.class_of_each().items()}
    table.insert(1, "class", table.word.map(classes).fillna("unused"))
    return table.sort_values(["class", "word"], kind="stable")
