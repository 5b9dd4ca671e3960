"""What the transcripts show: each code's word, and the rates of new combinations."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

from speechsyntax.config.schema import Code, Experiment
from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.gan.listening.transcripts import RECOGNISER, TRAINED, TRANSCRIBER, words_in
from speechsyntax.gan.model.codes import PURITY_SIZE, code_text, parse_code, training_codes

WORD_MEASURES = ("intelligible", "multi_word", "repetition", "withheld_pair")
UNIT = ["condition", "signed_size", "pattern", "sample"]


def by_listener(outputs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The outputs, with each listener's words as their `transcript`. The first's are quoted."""
    heard = {TRANSCRIBER: outputs}
    if (outputs.recogniser_transcript != "").any():
        heard[RECOGNISER] = outputs.assign(transcript=outputs.recogniser_transcript)
    return heard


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
    """The transcriber's rates, and beside them the recogniser's."""
    heard = by_listener(outputs).values()
    table, *others = (_rates(with_measures(own, experiment.withheld)) for own in heard)
    seconds = [own.drop(columns="outputs").add_prefix(f"{RECOGNISER}_") for own in others]
    return pd.concat([table, *seconds], axis=1).reset_index()


def _rates(outputs: pd.DataFrame) -> pd.DataFrame:
    measures = measures_in(outputs)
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


def first_words(outputs: pd.DataFrame) -> pd.DataFrame:
    """Those in which the transcriber heard a word, with its first `word` and that one's `time`."""
    heard = outputs[outputs.word_times != ""]
    return heard.assign(
        word=[text.split()[0] for text in heard.model_transcript],
        time=[float(times.split()[0]) for times in heard.word_times],
    )


def code_effects(outputs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """How far a training code sets the first word, and its place: 0 by chance, and 1 if wholly."""
    rows = []
    for size in (1.0, PURITY_SIZE):
        for seed, heard in first_words(training_outputs(outputs, experiment, size)).groupby("seed"):
            # As many places as words, so that the two can be compared.
            places = (heard.time.rank(method="min") - 1) * len(experiment.words) // len(heard)
            effects = [adjusted_mutual_info_score(heard.code, of) for of in (heard.word, places)]
            rows.append((size, seed, len(heard), *effects))
    return pd.DataFrame(rows, columns=["scale", "seed", "outputs", "sets_word", "sets_place"])
