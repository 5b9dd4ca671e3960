"""What the transcripts show: each code's word, and the rates of new combinations."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.gan.codes import PURITY_SIZE, code_text, parse_code, training_codes
from speechsyntax.gan.transcripts import words_in
from speechsyntax.settings.schema import Code, Experiment


def with_measures(outputs: pd.DataFrame, withheld: Sequence[str]) -> pd.DataFrame:
    """Each output's code as a pattern and a signed size, and whether it shows each thing."""
    said = [words_in(transcript) for transcript in outputs.transcript]
    vectors = {text: np.array(parse_code(text)) for text in outputs.code.unique()}
    measured = outputs.assign(
        pattern=outputs.code.map({t: code_text(v != 0) for t, v in vectors.items()}),
        signed_size=outputs.code.map({t: v[np.abs(v).argmax()] for t, v in vectors.items()}),
        intelligible=[bool(words) for words in said],
        multi_word=[len(words) > 1 for words in said],
        repetition=[any(a == b for a, b in pairwise(words)) for words in said],
    )
    if withheld:
        pairs = [any({a, b} == set(withheld) for a, b in pairwise(words)) for words in said]
        measured["withheld_pair"] = pairs
    return measured


def clusters_of(outputs: pd.DataFrame) -> Clusters:
    """Outputs that share a code's pattern, or a noise vector, are not independent."""
    return Clusters([factor_of(outputs.pattern), factor_of(outputs["sample"])])


def rate_table(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    grid = with_measures(outputs[outputs.on_grid], experiment.withheld)
    measures = [
        m for m in ("intelligible", "multi_word", "repetition", "withheld_pair") if m in grid
    ]
    rows = []
    for (condition, size), own in grid.groupby(["condition", "signed_size"]):
        clusters = clusters_of(own)
        for measure in measures:
            found = clusters.estimate(own[measure].to_numpy(float))
            rows.append((condition, size, measure, len(own), found.mean, *found.interval()))
    columns = ["condition", "signed_size", "measure", "outputs", "rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def training_outputs(outputs: pd.DataFrame, experiment: Experiment, size: float) -> pd.DataFrame:
    codes = training_codes(Code(experiment.code, experiment.code_size)) * size
    return outputs[(outputs.condition == "trained") & outputs.code.isin(map(code_text, codes))]


def purity_table(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """For the training codes, as they are and scaled up: the share of each transcript."""
    parts = []
    for size in (1.0, PURITY_SIZE):
        own = training_outputs(outputs, experiment, size)
        shares = own.groupby("code", sort=False).transcript.value_counts(normalize=True)
        parts.append(shares.reset_index(name="share").assign(scale=size))
    return pd.concat(parts)[["scale", "code", "transcript", "share"]]
