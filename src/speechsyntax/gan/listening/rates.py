"""What the transcripts show: each code's word, and the rates of new combinations."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from speechsyntax.config.schema import Code, Experiment
from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.gan.listening.readings import Reading, listeners_of
from speechsyntax.gan.listening.transcripts import RECOGNISER, TRAINED, TRANSCRIBER, words_in
from speechsyntax.gan.model.codes import PURITY_SIZE, code_text, parse_code, training_codes

WORD_MEASURES = ("intelligible", "multi_word", "repetition", "withheld_pair")
UNIT = ["condition", "signed_size", "pattern", "sample"]


def with_measures(outputs: pd.DataFrame, withheld: Sequence[str]) -> pd.DataFrame:
    """Each output's code as a pattern and a signed size, and whether it shows each thing."""
    vectors = {text: np.array(parse_code(text)) for text in outputs.code.unique()}
    return with_word_measures(outputs, withheld).assign(
        pattern=outputs.code.map({t: code_text(v != 0) for t, v in vectors.items()}),
        signed_size=outputs.code.map({t: v[np.abs(v).argmax()] for t, v in vectors.items()}),
    )


def with_word_measures(heard: pd.DataFrame, withheld: Sequence[str]) -> pd.DataFrame:
    said = [words_in(transcript) for transcript in heard.transcript]
    measured = heard.assign(
        intelligible=[bool(words) for words in said],
        multi_word=[len(words) > 1 for words in said],
        repetition=[any(a == b for a, b in pairwise(words)) for words in said],
    )
    if withheld:
        pairs = [any({a, b} == set(withheld) for a, b in pairwise(words)) for words in said]
        measured["withheld_pair"] = pairs
    return measured


def by_seed(outputs: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A row for each condition, code and noise vector of the grid, and a column for each seed."""
    grid = outputs[outputs.on_grid].astype({measure: float})
    return grid.pivot(index=UNIT, columns="seed", values=measure)


def clusters_of(shown: pd.DataFrame) -> Clusters:
    """By a code's pattern and by noise vector: outputs that share either are not independent."""
    return Clusters([factor_of(shown.index.get_level_values(by)) for by in ("pattern", "sample")])


def measures_in(outputs: pd.DataFrame) -> list[str]:
    return [measure for measure in WORD_MEASURES if measure in outputs]


def rate_table(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """The transcriber's rates, and beside them the other readings'."""

    def rates(reading: Reading, *others: str) -> pd.DataFrame:
        heard = with_measures(reading.of(outputs), experiment.withheld)
        return _rates(heard.assign(several_bursts=heard.bursts > 1), [*measures_in(heard), *others])

    table = rates(Reading(TRANSCRIBER), "several_bursts", "saturated")
    table["rate_with_saturated"] = rates(Reading(TRANSCRIBER, with_saturated=True)).rate
    if RECOGNISER in listeners_of(outputs):
        second = rates(Reading(RECOGNISER)).drop(columns="outputs")
        second["rate_with_saturated"] = rates(Reading(RECOGNISER, with_saturated=True)).rate
        table = table.join(second.add_prefix(f"{RECOGNISER}_"))
    return table.reset_index()


def _rates(outputs: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    shown, rows = pd.concat({name: by_seed(outputs, name) for name in measures}, axis=1), []
    for (condition, size), group in shown.groupby(["condition", "signed_size"]):
        clusters = clusters_of(group)
        for measure in measures:
            values = group[measure].to_numpy().T
            found = clusters.estimate(values)
            rows.append((condition, size, measure, values.size, found.mean, *found.interval()))
    columns = ["condition", "signed_size", "measure", "outputs", "rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[:3])


def training_outputs(outputs: pd.DataFrame, experiment: Experiment, size: float) -> pd.DataFrame:
    codes = training_codes(Code(experiment.code, experiment.code_size)) * size
    return outputs[(outputs.condition == TRAINED) & outputs.code.isin(map(code_text, codes))]


def purity_table(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """For the training codes, as they are and scaled up: the share of each transcript."""
    parts = []
    for size in (1.0, PURITY_SIZE):
        by_code = training_outputs(outputs, experiment, size).groupby(["seed", "code"], sort=False)
        shares = by_code.transcript.value_counts(normalize=True)
        parts.append(shares.reset_index(name="share").assign(scale=size))
    return pd.concat(parts)[["scale", "code", "transcript", "share", "seed"]]
