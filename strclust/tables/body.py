"""From a grid of cells that starts at the table's top to a `Table`: shared by text files and workbooks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.tables.header import is_underline
from strclust.tables.source import MAX_CELL_BYTES, MAX_COLUMNS, PlaceError, Source, counted, excerpt
from strclust.tables.table import Column, Table
from strclust.tables.text import as_text, cells_of
from strclust.tables.totals import totals_rows

_PADDING = " \t\r\n\xa0\u3000\ufeff"


def to_table(grid: Sequence[pl.Series], source: Source) -> Table:
    """Split off the header, and leave out the rows that are no records and the empty columns at the right."""
    grid = list(grid)
    while len(grid) > 1 and is_empty(grid[-1]):
        grid.pop()
    if source.has_header:
        headers, grid = [as_text(cells[:1]).item() for cells in grid], [cells[1:] for cells in grid]
    else:
        headers = ["value"] if len(grid) == 1 else [f"column_{at + 1}" for at in range(len(grid))]

    left_out = {"empty row": _rows_of(grid, [""] * len(grid))}
    if source.has_header and sum(map(bool, headers)) > 1:  # As where exports were pasted one under another.
        left_out["repeated header"] = _rows_of(grid, headers)
    if source.has_header and len(grid[0]) > 1 and is_underline(cells_of(grid, 0), cells_of(grid, 1)):
        left_out["line under the header"] = [0]
    source = replace(source, left_out=+Counter({what: len(rows) for what, rows in left_out.items()}))
    table = Table(tuple(map(Column, headers, grid, strict=False)), source)
    return _without(table, sorted({row for rows in left_out.values() for row in rows}))


def _rows_of(grid: Sequence[pl.Series], wanted: Sequence[str]) -> list[int]:
    """Return the rows that hold just these cells, but for padding."""
    rows = None
    for cells, cell in zip(grid, wanted, strict=True):
        text = as_text(cells if rows is None else cells.gather(rows))
        same = text.str.strip_chars(_PADDING) == cell.strip(_PADDING)
        if not len(rows := same.arg_true() if rows is None else rows.filter(same)):
            break
    return [] if rows is None else rows.to_list()


def without_totals(table: Table) -> Table:
    """Leave out the rows that add up others, and say so."""
    if not (rows := totals_rows([column.cells for column in table.columns])):
        return table
    quoted = excerpt(", ".join(filter(None, cells_of([column.cells for column in table.columns], rows[-1]))))
    note = f'Left out {counted(len(rows), "totals row")}{", such as" if len(rows) > 1 else ":"} "{quoted}".'
    return _without(replace(table, source=replace(table.source, notes=(*table.source.notes, note))), rows)


def _without(table: Table, rows: Sequence[int]) -> Table:
    if not rows:
        return table
    kept = np.ones(len(table), bool)
    kept[rows] = False
    at_end, mask = rows[0] == len(table) - len(rows), pl.Series(kept)  # A slice copies nothing.
    columns = (
        Column(c.header, c.cells[: rows[0]] if at_end else c.cells.filter(mask)) for c in table.columns
    )
    return Table(tuple(columns), table.source)


def is_empty(cells: pl.Series) -> bool:
    return _blank(cells[:1]).all() and _blank(cells).all()


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise StrclustError(
            f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only those you need."
        )


def check_cells(table: Table) -> Table:
    """Return `table` unless it is past a limit."""
    check_width(len(table.columns), table.source.name)
    for name, column in zip(table.names, table.columns, strict=True):
        is_short = column.cells.dtype.is_numeric() or column.cells.dtype.is_temporal()
        if not is_short and (row := first_oversized(column.cells)) is not None:
            raise oversized("Row", row + 1, f'of {table.source.name}, column "{name}",')
    return table


def first_oversized(cells: pl.Series) -> int | None:
    if cells.dtype == pl.String and cells.estimated_size() <= MAX_CELL_BYTES:
        return None
    rows = (as_text(cells).str.len_bytes() > MAX_CELL_BYTES).arg_true()
    return rows[0] if len(rows) else None


def oversized(unit: str, number: int, where: str) -> PlaceError:
    return PlaceError(
        unit,
        number,
        f"{where} has a cell of more than {MAX_CELL_BYTES // 10**6} MB, which is the limit. "
        "Shorten it, or look for a stray quote.",
    )


def _blank(cells: pl.Series) -> pl.Series:
    return as_text(cells).str.strip_chars_start(_PADDING) == ""
