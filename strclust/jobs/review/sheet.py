"""Keep a review workbook up to date in place, so that the person's colours, notes and other sheets stay."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import openpyxl
import polars as pl
from openpyxl.cell import MergedCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from strclust.tables import atomic_write
from strclust.tables.atomic import AnyPath
from strclust.tables.workbooks.book import Workbook
from strclust.tables.workbooks.writing import escaped

_SHEET = "Review"
_BOOKKEEPING = ("left_row", "right_row", "left_key", "right_key", "key_columns")
_WIDEST = 36  # characters


def update_sheet(
    path: AnyPath, title: str | None, cells: Mapping[str, Sequence[str]], old_width: int
) -> None:
    """Add the lines and columns that sheet `title` lacks, and refresh our own; with no title, start anew."""
    book, (top, margin, old_rows) = openpyxl.Workbook(), (1, 1, list[int]())
    if title:
        data = Path(path).expanduser().read_bytes()
        top, margin, old_rows = _layout(data, title)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    sheet = book[title] if title else book.active
    end = max([top, *old_rows])
    new_rows = range(end + 1, end + 1 + len(cells["same"]) - len(old_rows))

    for at, (name, values) in enumerate(cells.items()):
        column = margin + at
        if at >= old_width:
            _put(sheet.cell(top, column), name).font = Font(bold=True)
            longest = max(map(len, [f"{name}  ", *values])) if "key" not in name else 12
            sheet.column_dimensions[get_column_letter(column)].width = min(longest + 2, _WIDEST)
        for row, value in zip([*old_rows, *new_rows], values, strict=True):
            cell = sheet.cell(row, column)
            # Saving drops the results of formulas, and with them any mark that one gave.
            ours = name in _BOOKKEEPING or (name == "same" and cell.data_type == "f")
            if (ours or cell.value is None) and not isinstance(cell, MergedCell):
                _put(cell, value)
    _mark_differences(sheet, cells, margin, new_rows)
    if new_rows:
        letter = get_column_letter(margin + list(cells).index("same"))
        choices = DataValidation(type="list", formula1='"yes,no"', allow_blank=True)
        choices.add(f"{letter}{new_rows[0]}:{letter}{new_rows[-1]}")
        sheet.add_data_validation(choices)
    if not title:
        sheet.title, sheet.freeze_panes = _SHEET, "D2"
    book.save(packed := io.BytesIO())
    with atomic_write(path) as file:
        file.write(packed.getbuffer())


def _layout(data: bytes, title: str) -> tuple[int, int, list[int]]:
    """Return the header's row, the first column and each line's row, just as the file was read."""
    cells = Workbook(data).cells(title)
    shown = pl.col("shown").str.strip_chars().str.to_lowercase()
    top = min(cells.filter(shown == "same")["row"])
    table = cells.filter(pl.col("row") >= top, shown != "")
    return top, min(table["column"]), sorted(set(table["row"]))[1:]


def _mark_differences(sheet: Any, cells: Mapping[str, Sequence[str]], margin: int, rows: range) -> None:
    names, fill = list(cells), PatternFill("solid", fgColor="FFF2CC")
    for left in names:
        right = "right_" + left.removeprefix("left_")
        if left.startswith("left_") and right in cells and left not in _BOOKKEEPING:
            for place, row in enumerate(rows, -len(rows)):
                values = {cells[name][place].strip().casefold() for name in (left, right)}
                for name in (left, right) if len(values - {""}) > 1 else ():
                    sheet.cell(row, margin + names.index(name)).fill = fill


def _put(cell: Any, text: str) -> Any:
    cell.value = escaped(text) or None
    if text:  # Otherwise a leading = makes a formula, now or when the cell is next edited.
        cell.data_type, cell.number_format = "s", "@"
    return cell
