"""The cells of an Excel workbook, as the text that its sheets show."""

import re
import unicodedata
import warnings
import zipfile
from bisect import bisect_right
from datetime import timedelta
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from speechsyntax.config.errors import UserError

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) without a password, or as 'CSV UTF-8'."
CONTROL_CHARACTER = re.compile("_x00[01][0-9A-Fa-f]_")  # as Excel stores a pasted line break
Rows = dict[int, list[str]]  # by number


def sheets_in(path: Path) -> dict[str, Rows]:
    """The visible sheets by name, each with its rows by number. A formula gives its last value."""
    try:
        _refuse_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            values = openpyxl.load_workbook(path, read_only=True, data_only=True)
            shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title: _as_shown(path, sheet) for sheet in shown}
            values.close()
    except UserError:
        raise
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except Exception as error:  # a damaged workbook raises whatever its XML parser does
        raise UserError(f"{path}: cannot be read as a workbook. {SAVE_AGAIN}") from error
    return sheets


def _refuse_large(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
    if size > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{path}: unpacks to over 100 MB, the limit for a workbook. Save it as CSV."
        )


def _as_shown(path: Path, sheet: Any) -> Rows:
    rows = _rows(path, sheet)
    formulas, merged = _layout_of(sheet)
    _refuse_uncomputed(path, sheet.title, formulas, rows)
    numbers = list(rows)
    for cells in merged:
        column, first, _, last = range_boundaries(cells)
        below = numbers[bisect_right(numbers, first) : bisect_right(numbers, last)]
        if top := _cell(rows, first, column):  # such as a condition, which holds for each row
            for row in map(rows.__getitem__, below):
                row += [""] * (column - len(row))
                row[column - 1] = top
    return rows


def _layout_of(sheet: Any) -> tuple[list[str], list[str]]:
    """The cells with formulas, and the merged ranges. openpyxl would build each merged cell."""
    formulas, merged = [], []
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                merged.append(element.attrib["ref"])
            elif tag == "row":
                formulas += [c.attrib["r"] for c in element.iterfind("{*}c[@r]/{*}f/..")]
                element.clear()
    return formulas, merged


def _cell(rows: Rows, number: int, column: int) -> str:
    return "".join(rows.get(number, [])[column - 1 : column])


def _rows(path: Path, sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, cells = {}, 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += max(1, len(row))
        if cells > MAX_CELLS:
            raise UserError(f"{path}: has over {MAX_CELLS:,} cells, the limit. Save it as CSV.")
        if any(value is not None for value in row):
            rows[number] = list(map(_text, row))
    return rows


def _refuse_uncomputed(path: Path, title: str, formulas: list[str], rows: Rows) -> None:
    """Refuse formulas without values. A script can write one, but does not work it out."""
    if formulas and not any(_cell(rows, *coordinate_to_tuple(cell)) for cell in formulas):
        raise UserError(
            f"{path}: no formula on the sheet {title} has a value, as that in "
            f"{formulas[0]}. Open it in a spreadsheet, and save it again."
        )


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}"
    text = CONTROL_CHARACTER.sub(" ", "" if value is None else str(value))
    return unicodedata.normalize("NFC", text)
