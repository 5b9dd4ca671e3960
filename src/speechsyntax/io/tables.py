"""Tables that users type or save, and tables that they will open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import pandas as pd

from speechsyntax.settings.errors import UserError

NAME_COLUMNS = (
    "corpus", "scorer", "control", "variant", "split", "phenomenon", "experiment", "voice", "run",
    "first", "second", "person", "recogniser_transcript",
)  # fmt: skip
MAX_BYTES = 200_000_000
MAX_TITLE_ROWS = 30
SEPARATORS = ",;\t|"
FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")
ESCAPE = re.compile(r"^'(?='*[=+\-@\t\r])")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: is over 200 MB, the limit for a table. Is it the right file?")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError as error:
        raise UserError(f"{path}: is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    return unicodedata.normalize("NFC", text)


def read_table(path: Path, *headers: Sequence[str]) -> pd.DataFrame:
    """All cells as text, indexed by line. The header is the first row with one of `headers`."""
    lines = read_text(path).split("\n")
    try:
        start, separator, columns = _find_header(path, lines, headers)
        body = io.StringIO("\n".join(lines[start + 1 :]))
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
        rows = {}
        for row in reader:
            rows[start + 1 + reader.line_num] = [_unescaped(cell.strip()) for cell in row]
    except csv.Error as error:
        raise UserError(
            f"{path}: cannot be read as a table ({error}). Check its quotes."
        ) from error
    rows = {line: row for line, row in rows.items() if any(row) and _names(row) != columns}
    named = [place for place, name in enumerate(columns) if name]
    for line, row in rows.items():
        if any(row[named[-1] + 1 :]) or any("\n" in cell and separator in cell for cell in row):
            raise UserError(
                f"{path}, line {line}: the cells do not fit the header. Put quotes around a "
                f"cell that holds {separator!r}, and close every quote."
            )
    if not rows:
        raise UserError(f"{path}: has a header but no rows.")
    cells = [[row[place] if place < len(row) else "" for place in named] for row in rows.values()]
    return pd.DataFrame(cells, list(rows), [columns[place] for place in named], dtype=str)


def _find_header(
    path: Path, lines: list[str], headers: Sequence[Sequence[str]]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:MAX_TITLE_ROWS]):
        for separator in SEPARATORS:
            columns = _names(
                next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            )
            if any(set(header) <= set(columns) for header in headers):
                if twice := {name for name in columns if name and columns.count(name) > 1}:
                    raise UserError(f"{path}: has two columns named {min(twice)}. Remove one.")
                return number, separator, columns
    wanted = "; or ".join(", ".join(header) for header in headers)
    raise UserError(f"{path}: no header row was found. It needs the columns {wanted}.")


def _names(cells: list[str]) -> list[str]:
    return [_unescaped(cell.strip()).lower() for cell in cells]


def _unescaped(cell: str) -> str:
    return ESCAPE.sub("", cell) if cell.startswith("'") else cell


def refuse_rows(path: Path, faulty: pd.Series, cause: str) -> None:
    if faulty.any():
        others = f" (and {faulty.sum() - 1:,} more)" if faulty.sum() > 1 else ""
        raise UserError(f"{path}, line {faulty.idxmax()}{others}: {cause}")


def beside(ours: pd.DataFrame, own: pd.DataFrame, taken: Sequence[str] = ()) -> pd.DataFrame:
    """The user's `own` columns after ours. One that has a name of ours becomes `own_…`."""
    names = {}
    for name in {*ours.columns, *taken}.intersection(own.columns):
        names[name] = f"own_{name}"
        while names[name] in own:
            names[name] = f"own_{names[name]}"
    return ours.join(own.rename(columns=names))


def write_table(table: pd.DataFrame, target: Path | IO[str], header: bool = True) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which our readers drop."""
    names = [FORMULA.sub("'", str(name)) for name in table.columns]
    _with_texts_replaced(table, FORMULA, "'").to_csv(
        target, header=header and names, index=False, lineterminator="\n"
    )


def read_result(path: Path) -> pd.DataFrame:
    """One of our own tables. Only an empty cell is missing: 'null' may be a word or a name."""
    texts = dict.fromkeys(NAME_COLUMNS, str)
    table = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=texts)
    return _with_texts_replaced(table, ESCAPE, "")


def _with_texts_replaced(table: pd.DataFrame, pattern: re.Pattern[str], text: str) -> pd.DataFrame:
    names = table.select_dtypes(["str", "object"]).columns
    return table.assign(**{name: table[name].replace(pattern, text, regex=True) for name in names})
