"""Tables that users type or save, and tables that they will open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import IO, Any, NamedTuple

import pandas as pd

from speechsyntax.config.errors import UserError, some_of

NAME_COLUMNS = (
    "corpus", "scorer", "control", "variant", "split", "phenomenon", "experiment", "voice", "run",
    "first", "second", "person", "recogniser_transcript", "subcorpus", "role", "reason", "word",
)  # fmt: skip
MAX_BYTES = 200_000_000
MAX_TITLE_ROWS = 30
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")  # all but the first two are refused
MISFIT = (
    "the cells do not fit the header. Give every column a name, put quotes around a cell that "
    "holds the separator, and close every quote."
)
SPREADSHEET_ERROR = r"#[¡¿]?[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я/0_.]+[!?]?|Err:\d+"
Rows = dict[int, list[str]]  # by line
LIKE_A_FORMULA = r"'*[=+\-@\t\r]"
FORMULA = re.compile(f"^(?={LIKE_A_FORMULA})")
ESCAPE = re.compile(f"^'(?={LIKE_A_FORMULA})")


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


class NoHeaderError(UserError):
    """The file may be fine, but is not the table that was sought."""


class EmptyTableError(UserError):
    pass


class _Header(NamedTuple):
    """Any one of `wanted` makes a row the header. `other_names` has what users call a column."""

    path: Path
    wanted: Sequence[Sequence[str]]
    other_names: Mapping[str, Sequence[str]]

    def columns_in(self, cells: list[str]) -> list[str] | None:
        columns = renamed(_names(cells), self.other_names)
        if not any(set(header) <= set(columns) for header in self.wanted):
            return None
        if twice := [name for name, count in Counter(columns).items() if name and count > 1]:
            raise UserError(f"{self.path}: has two columns named {min(twice)}. Remove one.")
        return columns

    def missing(self) -> NoHeaderError:
        wanted = "; or ".join(", ".join(header) for header in self.wanted)
        return NoHeaderError(
            f"{self.path}: no header row was found. It needs the columns {wanted}."
        )


def renamed(columns: Sequence[str], other_names: Mapping[str, Sequence[str]]) -> list[str]:
    """With our name for each column that has one of its `other_names`."""
    names = list(columns)
    plain = ["_".join(re.findall(r"\w+", name)) for name in columns]
    for ours, others in other_names.items():
        found = next((name for name in (ours, *others) if name in plain), None)
        if found and ours not in names:
            names[plain.index(found)] = ours
    return names


def read_table(
    path: Path, *headers: Sequence[str], other_names: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    """All cells as text, indexed by line. The header is the first row with one of `headers`."""
    read = _rows_of_workbook if path.suffix.lower() in WORKBOOKS else _rows_of_text
    columns, rows = read(_Header(path, headers, other_names or {}))
    rows = {line: [_unescaped(cell.strip()) for cell in row] for line, row in rows.items()}
    header = _names(rows.pop(min(rows)))
    rows = {
        line: row
        for line, row in rows.items()
        if any(row) and (row[0].lower() != header[0] or _names(row) != header)
    }
    named = [place for place, name in enumerate(columns) if name]
    if stray := next((line for line, row in rows.items() if any(row[named[-1] + 1 :])), None):
        raise UserError(f"{path}, line {stray}: {MISFIT}")
    if not rows:
        raise EmptyTableError(f"{path}: has a header but no rows.")
    cells = [[row[place] if place < len(row) else "" for place in named] for row in rows.values()]
    return pd.DataFrame(cells, list(rows), [columns[place] for place in named], dtype=str)


def _rows_of_text(header: _Header) -> tuple[list[str], Rows]:
    """The columns' names, and the rows from the header on."""
    path, lines = header.path, read_text(header.path).split("\n")
    try:
        for start, separator in product(range(min(len(lines), MAX_TITLE_ROWS)), SEPARATORS):
            split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
            if columns := header.columns_in(next(split([lines[start]]), [])):
                break
        else:
            raise header.missing()
        needed = max(len(names) for names in header.wanted if set(names) <= set(columns))
        reader, rows, last = split(io.StringIO("\n".join(lines[start:]))), {}, start
        for row in reader:
            first, last = last, start + reader.line_num
            rows[last] = row
            held = max((cell.count(separator) for cell in row if "\n" in cell.strip()), default=0)
            if held >= needed - 1 > 0 or (held and _has_open_quote(split, lines[first:last])):
                raise UserError(
                    f"{path}, line {first + 1}: a quoted cell runs over {last - first} lines, and "
                    "may have swallowed rows. Remove the stray quote, or the line break."
                )
    except csv.Error as error:
        raise UserError(
            f"{path}: cannot be read as a table ({error}). Check its quotes."
        ) from error
    return columns, rows


def _has_open_quote(split: partial[Any], lines: list[str]) -> bool:
    try:
        list(split(lines, strict=True))
    except csv.Error:
        return True
    return False


def _rows_of_workbook(header: _Header) -> tuple[list[str], Rows]:
    from speechsyntax.io.workbooks import sheets_in  # openpyxl, which few tables need

    tables = {}
    for name, rows in sheets_in(header.path).items():
        for start in list(rows)[:MAX_TITLE_ROWS]:
            if columns := header.columns_in(rows[start]):
                tables[name] = columns, {line: row for line, row in rows.items() if line >= start}
                break
    if not tables:
        raise header.missing()
    if len(tables) > 1:
        raise UserError(
            f"{header.path}: the sheets {some_of(list(tables))} each hold such a table. "
            "Put all rows on one sheet, or hide the sheets that are not meant."
        )
    return next(iter(tables.values()))


def _names(cells: list[str]) -> list[str]:
    return [_unescaped(cell.strip()).lower() for cell in cells]


def _unescaped(cell: str) -> str:
    return ESCAPE.sub("", cell) if cell.startswith("'") else cell


def refuse_rows(path: Path, faulty: pd.Series, cause: str) -> None:
    if faulty.any():
        others = f" (and {faulty.sum() - 1:,} more)" if faulty.sum() > 1 else ""
        raise UserError(f"{path}, line {faulty.idxmax()}{others}: {cause}")


def refuse_errors(path: Path, cells: pd.Series) -> None:
    """A spreadsheet shows an error such as #REF! in place of a formula's value."""
    errors = cells.str.fullmatch(SPREADSHEET_ERROR)
    shown = next(iter(cells[errors]), "")
    refuse_rows(path, errors, f"the {cells.name} cell holds the error {shown}. Mend its formula.")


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
    texts = table.select_dtypes(["str", "object"])
    # Few columns have such a cell, and looking is much quicker than replacing.
    names = [name for name in texts if texts[name].astype(str).str.match(LIKE_A_FORMULA).any()]
    return table.assign(**{name: table[name].replace(pattern, text, regex=True) for name in names})
