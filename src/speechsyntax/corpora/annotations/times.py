"""Columns of times, as people type and spreadsheets save them."""

from pathlib import Path

import pandas as pd

from speechsyntax.corpora.annotations.spans import LATEST_MS
from speechsyntax.io.tables import refuse_rows

CLOCK = r"^(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:\.\d*)?)$"
GROUPED = r"-?[1-9]\d{0,2}(?:[,.]\d{3})+"


def times_in_ms(path: Path, cells: pd.DataFrame, ms_in_a_unit: int) -> list[list[int]]:
    """For each column. Seconds may also be written as 1:02:03.5, or with a decimal comma."""
    has_points = any(cells[name].str.contains(".", regex=False).any() for name in cells)
    columns = []
    for name, written in cells.items():
        is_doubtful = written.str.contains(",") & has_points
        if ms_in_a_unit == 1:
            is_doubtful |= written.str.fullmatch(GROUPED) & ~written.str.endswith(".000")
        refuse_rows(path, is_doubtful, f"{name} may hold a thousands separator. Save it without.")
        written = written.str.replace(",", ".")
        times = pd.to_numeric(written, errors="coerce") * ms_in_a_unit
        if times.isna().any():
            clock = written.str.extract(CLOCK).astype(float)
            seconds = 3600 * clock.hours.fillna(0) + 60 * clock.minutes + clock.seconds
            times = times.fillna(1000 * seconds)
        refuse_rows(path, ~(times.abs() < LATEST_MS), f"{name} is not a time. Write a number.")
        columns.append(times.round().astype(int).tolist())
    return columns
