"""Batches that need no padding, which would change what a pretrained model hears."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import TypeVar

import numpy as np

Name = TypeVar("Name")


def same_length_batches(
    named: Iterable[tuple[Name, np.ndarray | list[int]]], most_values: int
) -> Iterator[tuple[tuple[Name, ...], np.ndarray]]:
    """Stack neighbours of one length, keeping their order. A row over `most_values` goes alone."""
    for length, alike in groupby(named, key=lambda item: len(item[1])):
        while batch := list(islice(alike, max(1, most_values // max(length, 1)))):
            names, rows = zip(*batch, strict=True)
            yield names, np.stack(rows)
