"""Read a column as numbers, whether it has decimal points or decimal commas."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.tables.source import excerpt
from strclust.tables.table import Table
from strclust.tables.text import SHEET_CELL

_GROUPED = r"^[-+]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:[eE][-+]?\d+)?$"


def numbers(table: Table, name: str) -> NDArray[np.float64]:
    """Return a column's numbers, with NaN for a blank. Other text is refused, with its row.

    >>> numbers(Table.of({"price": ["1.234,5", "0,25", ""]}), "price").tolist()
    [1234.5, 0.25, nan]
    """
    name = table.find(name)
    cells = table.columns[table.names.index(name)].cells
    if cells.dtype.is_numeric():
        return cells.cast(pl.Float64).to_numpy(writable=True)
    text = table.text[name]
    if cells.dtype == SHEET_CELL:
        stored = cells.struct.field("number")
        text = text.zip_with(stored.is_null(), pl.Series([""]))
    text = text.str.replace_all(r"[\s'’]", "").str.replace("−", "-", literal=True)
    with_points = _parse(text, point=".", group=",")
    with_commas = _parse(text, point=",", group=".")
    unread = [((parsed.is_null()) & (text != "")).arg_true() for parsed in (with_points, with_commas)]

    def quoted(row: int) -> str:
        cell = excerpt(table.text[name][row])
        return f'Row {row + 1} of {table.source.name} has "{cell}" in column "{name}"'

    if all(len(rows) for rows in unread):
        raise StrclustError(f"{quoted(min(unread, key=len)[0])}, which is not a number like the others.")
    values = with_commas if len(unread[0]) else with_points
    if not any(len(rows) for rows in unread) and len(commas := text.str.contains(",").arg_true()):
        # Every comma is followed by three digits. Only a file of semicolons shows what that means.
        if not (table.source.dialect and table.source.dialect.delimiter == ";"):
            raise StrclustError(
                f"{quoted(commas[0])}, where the comma may mark thousands or decimals. "
                "Write the column without thousands separators, or with decimal points."
            )
        values = with_commas
    if cells.dtype == SHEET_CELL:
        values = stored.fill_null(values)
    return values.to_numpy(writable=True)


def _parse(text: pl.Series, point: str, group: str) -> pl.Series:
    plain = text.str.replace_all(group, "", literal=True).str.replace(point, ".", literal=True)
    valid = text.str.contains(_GROUPED.format(point=point, group=group))
    return plain.cast(pl.Float64, strict=False).zip_with(valid, pl.Series([None], dtype=pl.Float64))
