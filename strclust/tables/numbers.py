"""Read numbers, whether they have decimal points or decimal commas."""

import unicodedata

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.tables.source import excerpt
from strclust.tables.table import Table
from strclust.tables.text import SHEET_CELL, as_text

_SAMPLE_ROWS = 1000
_CURRENCY = r"[$€£¥₹₽₩₺₪₫฿]"
AMOUNT = (
    rf"[-+−(]?(?:R?{_CURRENCY} ?)?-?[.,]?\d[\d.,'’\s]*(?:{_CURRENCY}|%|[A-Z]{{3}}|zł|kr\.?|Kč|円|元)?[-)]?"
)
_SIGNS = {"−": "-", "，": ",", "．": ".", "－": "-", "٫": ".", "٬": ""}
# Thousands come in threes, or above the first in twos, as in India.
_SPELT = (
    r"^[-+]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)(?:[{point}]\d*)?(?:[eE][-+]?\d+)?$"
)


def read_numbers(cells: pl.Series) -> NDArray[np.float64]:
    """Return the number in each cell, or NaN, whatever words stand around it.

    Each cell is read alone: a comma that could mark either thousands or decimals marks thousands.

    >>> read_numbers(pl.Series(["$1,299.50", "1.299,5 kg", "0,125", "1,299", "(7)", "free"])).tolist()
    [1299.5, 1299.5, 0.125, 1299.0, -7.0, nan]
    """
    text = _tidied(cells).str.extract(r"-?[.,]?\d[\d.,]*(?:[eE][-+]\d+)?", 0).str.strip_chars_end(".,")
    values = _parse(text, point=".", group=",").fill_null(_parse(text, point=",", group="."))
    return values.fill_null(np.nan).to_numpy()


def numbers(table: Table, name: str) -> NDArray[np.float64]:
    """Return a column's numbers, with NaN for a blank. Other text, or a second spelling, is refused.

    >>> numbers(Table.of({"price": ["1.234,5", "0,25", ""]}), "price").tolist()
    [1234.5, 0.25, nan]
    """
    name = table.find(name)
    cells = table.columns[table.names.index(name)].cells
    if cells.dtype.is_numeric():
        return cells.cast(pl.Float64).to_numpy(writable=True)
    text = table.column(name)
    if cells.dtype == SHEET_CELL:
        stored = cells.struct.field("number")
        text = text.zip_with(stored.is_null(), pl.Series([""]))
    text = _tidied(text)
    with_points = _parse(text, point=".", group=",")
    with_commas = _parse(text, point=",", group=".")
    unread = [((parsed.is_null()) & (text != "")).arg_true() for parsed in (with_points, with_commas)]

    def quoted(row: int) -> str:
        cell = excerpt(table.column(name)[row])
        return f'Row {row + 1} of {table.source.name} has "{cell}" in column "{name}"'

    if all(len(rows) for rows in unread):
        raise StrclustError(f"{quoted(min(unread, key=len)[0])}, which is not a number like the others.")
    values = with_commas if len(unread[0]) else with_points
    if not any(len(rows) for rows in unread) and len(unclear := (with_points != with_commas).arg_true()):
        # Each mark is followed by three digits. The other columns, or the delimiter, show what it means.
        mark = "," if "," in text[unclear[0]] else "."
        semicolons = table.source.dialect is not None and table.source.dialect.delimiter == ";"
        usual = mark if semicolons == (mark == ",") else None
        if (decimal := usual if usual == "." else _decimal_mark(table) or usual) is None:
            raise StrclustError(
                f'{quoted(unclear[0])}, where "{mark}" may mark thousands or decimals. '
                "Write the column without thousands separators, or with another count of decimals."
            )
        values = with_commas if decimal == "," else with_points
    if cells.dtype == SHEET_CELL:
        values = stored.fill_null(values)
    return values.to_numpy(writable=True)


def _decimal_mark(table: Table) -> str | None:
    """Return the one decimal mark, if there is one, of the cells that can be read in only one way."""
    cells = pl.concat(as_text(column.cells.head(_SAMPLE_ROWS)) for column in table.columns)
    marks = cells.str.extract(r"^\s*[-+]?\d+([.,])(?:\d\d?|\d{4,})\s*$").drop_nulls().unique()
    return marks[0] if len(marks) == 1 else None


def _tidied(text: pl.Series) -> pl.Series:
    """Return cells in ASCII digits, without spaces and currency signs, and with any minus in front."""
    text = text.str.replace_all(rf"[\s'’]|R?{_CURRENCY}", "")
    if len(foreign := text.filter(text.str.len_bytes() != text.str.len_chars())):
        digits = foreign.str.extract_all(r"[\d&&[^0-9]]").explode().drop_nulls().unique()
        text = text.str.replace_many(_SIGNS | {digit: str(unicodedata.digit(digit, 0)) for digit in digits})
    return text.str.replace(r"^\(([\d.,]+)\)$|^([\d.,]*\d)-$", "-${1}${2}")


def _parse(text: pl.Series, point: str, group: str) -> pl.Series:
    plain = text.str.replace_all(group, "", literal=True).str.replace(point, ".", literal=True)
    valid = text.str.contains(_SPELT.format(point=point, group=group))
    return plain.cast(pl.Float64, strict=False).zip_with(valid, pl.Series([None], dtype=pl.Float64))
