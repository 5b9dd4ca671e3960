"""ZeroSpeech's sBLIMP and sWUGGY. Their gold files look like BabySLM's, so the user names them."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.io.tables import refuse_rows
from speechsyntax.stimuli.gold import Gold

NEEDS = {"sblimp": ("syntactic", "subtype"), "swuggy": ("lexical", "frequency")}


def as_benchmark(gold: Gold, name: str, path: Path) -> Gold:
    """Both average over ids. BabySLM's lexical task first averages the ids of each word."""
    task, column = NEEDS[name]
    if gold.task != task or column not in gold.own_columns:
        raise UserError(
            f"{path}: is not a gold file of {name}, which is {task} and has the column {column}. "
            "Check the file, or leave out --benchmark."
        )
    return replace(gold, trials=gold.trials.assign(unit=gold.trials["id"]))


def in_parts(gold: Gold, path: Path) -> Gold:
    """The same trials, with the parts that ZeroSpeech reports in place of the phenomena."""
    trials = gold.trials
    own = gold.own_columns.loc[trials.line]
    if gold.task == "syntactic":
        parts = trials.phenomenon + "/" + own.subtype.str.lower().to_numpy()
    else:
        frequency = pd.to_numeric(own.frequency.str.replace(",", "."), errors="coerce")
        refuse_rows(path, frequency.isna(), "this word's frequency is not a number. Fill it in.")
        parts = (frequency >= 1).map({True: "in vocabulary", False: "out of vocabulary"})
    return replace(gold, trials=trials.assign(phenomenon=parts.to_numpy()))
