"""The cells of an Excel workbook, as the text that its sheets show."""

import unicodedata
import warnings
import zipfile
from datetime import timedelta
from pathlib import Path
from typing import Any

import openpyxl

from speechsyntax.config.errors import UserError

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) without a password, or as 'CSV UTF-8'."


def sheets_in(path: Path) -> dict[str, dict[int, list[str]]]:
    """The visible sheets by name, each with its rows by number. A formula gives its last value."""
    try:
        _refuse_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            values = openpyxl.load_workbook(path, read_only=True, data_only=True)
            shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title: _rows(path, sheet) for sheet in shown}
            values.close()
            layout = openpyxl.load_workbook(path)  # only this slower way gives the merged cells
    except UserError:
        raise
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except Exception as error:  # a damaged workbook raises whatever its XML parser does
        raise UserError(f"{path}: cannot be read as a workbook. {SAVE_AGAIN}") from error
    for name, rows in sheets.items():
        _refuse_uncomputed(path, layout[name], rows)
        for merged in layout[name].merged_cells.ranges:
            _fill_down(rows, merged.min_col - 1, merged.min_row, merged.max_row)
    return sheets


def _refuse_large(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
    if size > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{path}: unpacks to over 100 MB, the limit for a workbook. Save it as CSV."
        )


def _rows(path: Path, sheet: Any) -> dict[int, list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, cells = {}, 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += max(1, len(row))
        if cells > MAX_CELLS:
            raise UserError(f"{path}: has over {MAX_CELLS:,} cells, the limit. Save it as CSV.")
        if any(value is not None for value in row):
            rows[number] = list(map(_text, row))
    return rows


def _refuse_uncomputed(path: Path, sheet: Any, rows: dict[int, list[str]]) -> None:
    """Refuse formulas without values. A script can write one, but does not work it out."""
    formulas = [cell for cell in sheet._cells.values() if cell.data_type == "f"]
    values = (rows.get(cell.row, [])[cell.column - 1 : cell.column] for cell in formulas)
    if formulas and not any(map(any, values)):
        raise UserError(
            f"{path}: no formula on the sheet {sheet.title} has a value, as that in "
            f"{formulas[0].coordinate}. Open it in a spreadsheet, and save it again."
        )


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}"
    return "" if value is None else unicodedata.normalize("NFC", str(value))


def _fill_down(rows: dict[int, list[str]], column: int, first: int, last: int) -> None:
    """Copy a cell that is merged over several rows, such as a condition, into each."""
    top = rows.get(first, [])[column : column + 1]
    for number in range(first + 1, last + 1):
        if top and (row := rows.get(number)):
            row += [""] * (column + 1 - len(row))
            row[column] = top[0]
