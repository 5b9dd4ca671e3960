"""Which outputs the figure shows."""

import pandas as pd

from speechsyntax.config.schema import Experiment
from speechsyntax.gan.listening.rates import training_outputs, with_measures
from speechsyntax.gan.listening.transcripts import TRAINED
from speechsyntax.gan.model.codes import PURITY_SIZE

EXAMPLES = 3


def choose_examples(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """By rule, not by ear: of each kind, the first output of the commonest code and transcript.

    A saturated output is neither counted nor shown, unless there is no other.
    """
    rows = with_measures(outputs[outputs.condition == TRAINED], experiment.withheld)
    rows["of"] = rows.groupby(["seed", "code"]).code.transform("size")
    rows = rows if rows.saturated.all() else rows[~rows.saturated]
    rows["times"] = rows.groupby(["seed", "code", "transcript"]).code.transform("size")
    ranked = rows.sort_values(["intelligible", "times"], ascending=False, kind="stable")
    negative = ranked[ranked.signed_size < 0]
    kinds = [
        training_outputs(ranked, experiment, 1.0),
        ranked[ranked.withheld_pair] if experiment.withheld else negative[negative.words == 2],
        ranked[ranked.words > 2],
        ranked[ranked.repetition],
        negative,
        training_outputs(ranked, experiment, PURITY_SIZE),
        ranked,
    ]
    return (
        pd.concat([kind.head(1) for kind in kinds])
        .drop_duplicates(["seed", "code", "sample"])
        .head(EXAMPLES)
    )
