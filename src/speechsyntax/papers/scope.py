"""Saying how a run departs from a paper's."""

from dataclasses import fields
from typing import Any

AS_THE_PAPER = "The paper's data and scale."


def changed(ours: Any, theirs: Any) -> list[str]:
    """Each field of `theirs` in which `ours` differs, with our value."""
    values = {field.name: getattr(ours, field.name) for field in fields(theirs)}
    return [
        f"{name} {'/'.join(value) if isinstance(value, tuple) else value}"
        for name, value in values.items()
        if value != getattr(theirs, name)
    ]


def scope(departures: list[str]) -> str:
    if departures:
        return f"Not the paper's data or scale: {'; '.join(departures)}."
    return AS_THE_PAPER
