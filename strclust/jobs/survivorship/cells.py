"""Turn the choices of a merge into cells of the list's own types."""

from numbers import Real

import numpy as np
import polars as pl

from strclust.engine.listing import Layout
from strclust.engine.shards import Frame
from strclust.errors import StrclustError
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.merging import Merged
from strclust.jobs.survivorship.rules import Survivorship
from strclust.tables.source import excerpt
from strclust.tables.text import SHEET_CELL, as_sheet_cells, as_text


def best_cells(layout: Layout, rows: Frame, members: Members, merged: Merged, rules: Survivorship) -> Frame:
    """Return one row a cluster, as a shard holds it. Only a sum or a list changes the type of its column."""
    places = {name: members.rows_of(best.chosen) for name, best in merged.columns.items()}
    picked = pl.DataFrame(layout.pick(rows, places))
    for at, (name, best) in enumerate(merged.columns.items()):
        if best.made is None or not (best.made.count() or name in rules.combinations):
            continue
        cells, combination = picked[str(at)], rules.combinations.get(name)
        made = best.made.clear(len(cells)).scatter(members.labels, best.made)
        if combination and combination.rule == "sum":
            cells = _with_sums(cells, made, combination.numbers(made), _held_numbers(layout, at))
        elif combination and combination.rule == "list" and cells.dtype != SHEET_CELL:
            cells = made.fill_null(as_text(cells))
        else:
            cells = _with_text(cells, made, name)
        origins = picked[f"{at}:row"].set(made.is_not_null(), None)
        picked = picked.with_columns(cells.alias(str(at)), origins)
    return picked


def _with_text(cells: pl.Series, text: pl.Series, name: str) -> pl.Series:
    if cells.dtype == SHEET_CELL:
        return as_sheet_cells(text).zip_with(text.is_not_null(), cells)
    if cells.dtype.base_type() in (pl.Enum, pl.Categorical):
        cells = cells.cast(pl.String)
    try:
        return text.cast(cells.dtype).fill_null(cells)
    except pl.exceptions.PolarsError:
        raise StrclustError(
            f'The review file chooses a value such as "{excerpt(text.drop_nulls()[0])}" for column "{name}", '
            f"which holds only values of type {cells.dtype}. Choose another, or clear it."
        ) from None


def _with_sums(cells: pl.Series, text: pl.Series, sums: pl.Series, held_numbers: bool) -> pl.Series:
    if cells.dtype == SHEET_CELL:
        shown, number, formats = cells.struct.unnest()
        formats = formats.zip_with(text.is_null() | formats.is_not_null(), pl.Series(["General"]))
        return pl.DataFrame(
            {"shown": text.fill_null(shown), "number": sums.fill_null(number), "format": formats}
        ).to_struct()
    if cells.dtype.is_numeric():
        wide = (
            pl.Decimal(38, cells.dtype.scale)
            if isinstance(cells.dtype, pl.Decimal)
            else pl.Int64
            if cells.dtype.is_integer()
            else pl.Float64
        )
        return text.cast(wide, strict=False).fill_null(cells.cast(wide))
    text = text.fill_null(as_text(cells))
    if held_numbers:
        return text.cast(pl.Float64 if text.str.contains(r"[^-\d]").any() else pl.Int64, strict=False)
    return text


def _held_numbers(layout: Layout, at: int) -> bool:
    """Say whether a column came as Python's own numbers, which a table holds as text."""
    native = layout.whole and layout.whole.columns[at].native
    return isinstance(native, np.ndarray) and any(
        isinstance(value, Real) and value == value for value in native
    )
