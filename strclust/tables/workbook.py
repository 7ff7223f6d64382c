"""Read one sheet of an .xlsx workbook, as it is shown."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
import polars as pl
from openpyxl.utils.datetime import to_excel

from strclust.errors import StrclustError, suggest
from strclust.runtime import memory, progress
from strclust.tables import body
from strclust.tables.header import SAMPLE_ROWS, Line, find_top
from strclust.tables.number_formats import show_date, show_number
from strclust.tables.source import Reading, Source
from strclust.tables.table import Table
from strclust.tables.text import SHEET_CELL

Cell = tuple[str, float | None, str | None]  # shown, number, format
_EMPTY: Cell = ("", None, None)
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F)_")  # a control character, or the underscore itself
_MEMORY_A_BYTE = 5  # of unpacked XML


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    """Read the sheet that the user names, or else the first that holds a table."""
    try:
        with warnings.catch_warnings(action="ignore"), progress.task(f"Reading {name}"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            memory.require(_MEMORY_A_BYTE * unpacked, f"Reading {name}", "Save the sheet as CSV.")
            title, notes, rows = _read_sheet(data, name, reading.sheet)
    except (StrclustError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise StrclustError(
            f"{name} is damaged or is not an .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from None

    lines = (Line(number, [cell[0] for cell in row]) for number, row in enumerate(rows, 1))
    sample = list(islice((line for line in lines if line.filled), SAMPLE_ROWS + (reading.header_line or 0)))
    top = find_top(sample, reading, f'Sheet "{title}" of {name}')
    rows = rows[top.line.number - 1 :]
    width = max(map(len, rows))
    body.check_width(width, name)
    grid = [_column([row[at] if at < len(row) else _EMPTY for row in rows]) for at in range(width)]
    margin = next(at for at, cells in enumerate(grid) if cells.dtype == SHEET_CELL or (cells != "").any())
    source = Source(name, sheet=title, has_header=top.is_header, notes=notes + top.notes)
    return body.check_cells(body.to_table(grid[margin:], source))


def _read_sheet(data: bytes, name: str, wanted: str | int | None) -> tuple[str, tuple[str, ...], list[Any]]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    sheet, notes = _choose(book.worksheets, wanted, name)
    rows, formulas = [], False
    for row in _rows(sheet):
        rows.append(_trimmed([_cell(cell) for cell in row]))
        formulas = formulas or any(cell.data_type == "f" for cell in row)
    if formulas:  # Take their saved results. One that was never calculated stays as its text.
        results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet.title]
        for cells, row in zip(rows, _rows(results), strict=True):
            for at, cell in enumerate(row[: len(cells)]):
                if cell.value is not None or cell.data_type == "str":
                    cells[at] = _cell(cell)
    return sheet.title, notes, rows


def _choose(sheets: list[Any], wanted: str | int | None, name: str) -> tuple[Any, tuple[str, ...]]:
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        known = {str(at): sheet for at, sheet in enumerate(sheets, 1)} | {s.title.lower(): s for s in sheets}
        if str(wanted).lower() not in known:
            raise StrclustError(f'{name} has no sheet "{wanted}". {suggest(str(wanted), titles)}')
        return known[str(wanted).lower()], ()
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    sizes = [
        sum(cell.value is not None for row in islice(_rows(sheet), SAMPLE_ROWS) for cell in row)
        for sheet in visible
    ]
    chosen = next(sheet for sheet, size in zip(visible, sizes, strict=True) if 2 * size >= max(sizes))
    others = ", ".join(f'"{s.title}"' for s, size in zip(visible, sizes, strict=True) if size and s != chosen)
    return chosen, (f"Did not read the other sheets: {others}. Choose one with --sheet.",) if others else ()


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    yield from sheet.iter_rows()


def _trimmed(cells: list[Cell]) -> list[Cell]:
    while cells and cells[-1] is _EMPTY:
        cells.pop()
    return cells


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return _EMPTY
    if isinstance(value, bool):
        return str(value).upper(), None, None
    if isinstance(value, int | float):
        return show_number(value, cell.number_format), value, cell.number_format
    if isinstance(value, datetime.timedelta):
        return str(value), to_excel(value), cell.number_format
    if isinstance(value, datetime.date | datetime.time):
        if isinstance(value, datetime.datetime):
            moment = value
        elif isinstance(value, datetime.time):
            moment = datetime.datetime.combine(datetime.date.min, value)
        else:
            moment = datetime.datetime.combine(value, datetime.time.min)
        code = cell.number_format if cell.number_format != "General" else "yyyy-mm-dd"
        return show_date(moment, code), to_excel(value), code
    text = str(getattr(value, "text", value))
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text, None, None


def _column(cells: list[Cell]) -> pl.Series:
    shown, numbers, formats = zip(*cells, strict=True)
    if not any(formats):
        return pl.Series(shown, dtype=pl.String)
    parts = {"shown": shown, "number": numbers, "format": formats}
    return pl.DataFrame(parts, schema=SHEET_CELL.to_schema(), strict=False).to_struct()
