"""A scorer's arguments. One that is a list gives a scorer for each of its values."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from speechsyntax.config.errors import Faults, repeated
from speechsyntax.config.schema import Argument, UserScorer
from speechsyntax.evaluation.scorers import COLUMNS, Scorer, Value

SEED = "seed"  # a list of these is no axis: the intervals allow for it
MOST_VALUES = 100
# Not the digits of 0.5, 1e-3 or 500k, which would give another number than the one that is meant.
WHOLE_NUMBER = re.compile(r"(?<!\d)(?<!\d\.)(?<!\de-)(\d+)(?![^\W_]|\.\d)")
NUMBER_AS_TEXT = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d\d?)?")  # YAML reads 1e-3 so
ON_THE_HUB = re.compile(r"[\w.-]+/[\w.-]+@\S+")
Arguments = dict[str, Argument]


def lists_in(scorer: UserScorer) -> dict[str, list[Argument]]:
    arguments = scorer.arguments or {}
    return {name: values for name, values in arguments.items() if isinstance(values, list)}


def points_of(who: Scorer, scorer: UserScorer) -> Iterator[tuple[Scorer, Arguments]]:
    lists = lists_in(scorer)
    fixed = {k: v for k, v in (scorer.arguments or {}).items() if k not in lists}
    labelled = [zip(values, _labels(values), strict=True) for values in lists.values()]
    for chosen in product(*labelled):
        point, arguments = who, dict(fixed)
        for name, (value, label) in zip(lists, chosen, strict=True):
            point = replace(point, seed=int(label)) if name == SEED else point.at(**{name: label})
            arguments[name] = value
        yield point, arguments


def paths_in(arguments: Mapping[str, Argument]) -> list[str]:
    return [str(Path(str(value)).expanduser()) for value in arguments.values() if _is_path(value)]


def _is_path(value: Argument) -> bool:
    if not isinstance(value, str) or Path(value).name in ("", ".."):
        return False
    return os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111 (these never raise)


def is_public(text: str) -> bool:
    return bool(ON_THE_HUB.fullmatch(text)) and not _is_path(text)


def _labels(values: Sequence[Argument]) -> Sequence[Value]:
    """How the tables name them. A path may hold a person's name, so it is never shown."""
    texts = list(map(str, values))
    if all(map(NUMBER_AS_TEXT.fullmatch, texts)):
        numbers = [int(text) if text.lstrip("+-").isdigit() else float(text) for text in texts]
    else:
        numbers = list(_differing_number(texts))
    if len(set(numbers)) == len(texts):
        return numbers
    if any(_is_path(text) or ("/" in text and not is_public(text)) for text in texts):
        return [f"#{place + 1}" for place in range(len(texts))]
    return texts


def _differing_number(texts: Sequence[str]) -> list[int]:
    """1000 and 2000, for step-1000.pt and step-2000.pt. Empty if more than that differs."""
    parts = [WHOLE_NUMBER.split(text) for text in texts]
    if len({tuple(split[::2]) for split in parts}) > 1:
        return []
    differing = [place for place in zip(*parts, strict=True) if len(set(place)) > 1]
    return list(map(int, differing[0])) if len(differing) == 1 else []


def argument_faults(key: str, scorer: UserScorer) -> Faults:
    lists = lists_in(scorer)
    for name, given in (scorer.arguments or {}).items():
        if not all(isinstance(value, Argument) for value in lists.get(name, [given])):
            yield f"{key}.{name}", "should be a text, a number, true or false, or a list of these."
            return
    if len(axes := [name for name in lists if name != SEED]) > 1:
        yield key, f"has lists for {' and '.join(axes)}. Give one, besides seed, or add a scorer."
    for name, values in lists.items():
        yield from repeated(f"{key}.{name}", values)
        if not 1 <= len(values) <= MOST_VALUES:
            yield f"{key}.{name}", f"should list from 1 to {MOST_VALUES} values."
        if name == SEED and not all(type(value) is int for value in values):
            yield f"{key}.{name}", "should list whole numbers."
        elif name != SEED and name in COLUMNS:
            yield f"{key}.{name}", "would be a column of the tables, which have one. Rename it."


def clashing_axes(control: UserScorer, learner: UserScorer) -> Iterator[str]:
    """Those along which the two have other points, so that they could not be compared."""
    theirs = lists_in(learner)
    for name, values in lists_in(control).items():
        if name != SEED and name in theirs and {*_labels(values)} != {*_labels(theirs[name])}:
            yield name
