"""Write an .xlsx workbook in which text stays text."""

import datetime
import io
import math
from functools import cache
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter

from strclust.errors import StrclustError
from strclust.tables.table import Column, Table
from strclust.tables.text import SHEET_CELL, as_text

MAX_CHARACTERS = 32_767  # Excel's limit
_EXACT_DIGITS = 10**15
_WIDEST = 45  # characters


def write_workbook(table: Table, file: BinaryIO) -> None:
    """Write `table` as one sheet."""
    _check_fit(table)
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": len(table) < 20_000, "constant_memory": True})
    book.use_zip64()
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same result, the same bytes.
    sheet = book.add_worksheet(table.source.sheet or "Sheet1")
    style = cache(lambda code: book.add_format({"num_format": code}))
    bold, text_style = book.add_format({"bold": True, "bottom": 1, "num_format": "@"}), style("@")
    for at, (column, text) in enumerate(zip(table.columns, table.text, strict=True)):
        longest = max(map(len, [f"{column.header}  ", *text.head(1000)]))
        sheet.set_column(at, at, min(longest + 2, _WIDEST))
        _write_text(sheet, 0, at, str(column.header), bold)
    for row, cells in enumerate(zip(*map(_cells, table.columns), strict=True), 1):
        for at, cell in enumerate(cells):
            if not isinstance(cell, str):
                sheet.write_number(row, at, cell[0], style(cell[1]))
            elif cell:
                _write_text(sheet, row, at, cell, text_style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    file.write(packed.getbuffer())


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this in as raw XML.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _cells(column: Column) -> list[str | tuple[float, str]]:
    """Return each cell as text, or as a number with its format."""
    cells, shown = column.cells, as_text(column.cells)
    if cells.dtype == SHEET_CELL:
        numbers, codes = cells.struct.field("number"), cells.struct.field("format").to_list()
    elif cells.dtype.is_integer() or cells.dtype.is_float():
        numbers, codes = cells, ["0" if cells.dtype.is_integer() else "General"] * len(cells)
        numbers = numbers.set(cells.cast(pl.Float64).abs() >= _EXACT_DIGITS, None)
    else:
        return shown.to_list()
    return [
        text if number is None or not math.isfinite(number) else (number, code)
        for text, number, code in zip(shown, numbers, codes, strict=True)
    ]


def _check_fit(table: Table) -> None:
    advice = "Write a .csv or .parquet file instead."
    for cells in table.text:
        if len(rows := (cells.str.len_chars() > MAX_CHARACTERS).arg_true()):
            raise StrclustError(
                f"A cell of a sheet holds {MAX_CHARACTERS:,} characters, and row {rows[0] + 1} of "
                f'"{cells.name}" has more. {advice}'
            )
