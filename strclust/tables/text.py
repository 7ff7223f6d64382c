"""Typed cells as the text that a person would have typed."""

import datetime
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

# A workbook's cell: what it shows, and the number and format behind that.
SHEET_CELL = pl.Struct({"shown": pl.String, "number": pl.Float64, "format": pl.String})
_OURS = "strclust"  # the namespace that tells our categories from the user's
_EXACT_INTEGERS = 2.0**63


def packed_text() -> pl.Categorical:
    """Return a type for one file's text that repeats, which takes 4 bytes a cell and not 16."""
    return pl.Categorical(pl.Categories.random(namespace=_OURS))


def unpacked(cells: pl.Series) -> pl.Series:
    """Return `packed_text` as plain text, and any other column as it is."""
    is_packed = isinstance(cells.dtype, pl.Categorical) and cells.dtype.categories.namespace() == _OURS
    return as_text(cells) if is_packed else cells


def as_text(cells: pl.Series) -> pl.Series:
    """Return a column of any type as text, with "" for what is missing.

    >>> as_text(pl.Series([2134.0, 0.5, None, float("nan")])).to_list()
    ['2134', '0.5', '', '']
    """
    dtype, cell = cells.dtype, pl.first()
    if dtype == SHEET_CELL:
        text = cells.struct.field("shown")
    elif isinstance(dtype, pl.BaseExtension):
        text = as_text(cells.ext.storage())
    elif dtype.is_float():  # One blank turns a pandas column of postcodes into floats.
        whole = (cell == cell.floor()) & (cell.abs() < _EXACT_INTEGERS)
        digits = cell.cast(pl.Int64, strict=False).cast(pl.String)
        spelled = pl.when(whole).then(digits).otherwise(cell.fill_nan(None).cast(pl.String))
        text = cells.to_frame().select(spelled).to_series()
    elif isinstance(dtype, pl.Datetime):
        text = cells.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    elif dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration):
        text = objects_as_text(cells.to_list())
    else:
        text = cells.cast(pl.String)
    return text.fill_null("") if text.has_nulls() else text


def cells_of(columns: Iterable[pl.Series], row: int) -> list[str]:
    """Return one row as text, without padding."""
    return [as_text(cells[row : row + 1]).item().strip() for cells in columns]


def as_sheet_cells(cells: pl.Series) -> pl.Series:
    """Return a column as `SHEET_CELL`s, so that it can be joined to one that is."""
    if cells.dtype == SHEET_CELL:
        return cells
    return (
        as_text(cells).to_frame("shown").with_columns(number=None, format=None).to_struct().cast(SHEET_CELL)
    )


def objects_as_text(values: Iterable[Any]) -> pl.Series:
    """Return Python values of mixed types as text."""
    return pl.Series([_spell(value) for value in values], dtype=pl.String)


def _spell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, bytes):
        text = value.decode(errors="ignore")
        return text if text.encode() == value and "\0" not in text else value.hex()
    if isinstance(value, float | np.floating):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return ", ".join(map(_spell, value))
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(map(_spell, value)))
    if isinstance(value, Mapping):
        members = {str(key): member for key, member in value.items()}
        return _spell(json.dumps(members, ensure_ascii=False, skipkeys=True, default=_spell))
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)
