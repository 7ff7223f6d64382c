"""From a grid of cells that starts at the table's top to a `Table`: shared by text files and workbooks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.tables.source import MAX_CELL_BYTES, MAX_COLUMNS, Source, counted, excerpt
from strclust.tables.table import Column, Table
from strclust.tables.text import as_text
from strclust.tables.totals import totals_rows


def to_table(grid: Sequence[pl.Series], source: Source) -> Table:
    """Split off the header, and leave out the empty rows and the empty, unnamed columns at the right."""
    grid = list(grid)
    while len(grid) > 1 and is_empty(grid[-1]):
        grid.pop()
    if source.has_header:
        headers, grid = [as_text(cells[:1]).item() for cells in grid], [cells[1:] for cells in grid]
    else:
        headers = ["value"] if len(grid) == 1 else [f"column_{at + 1}" for at in range(len(grid))]

    empty = _blank(grid[0]).arg_true()
    for cells in grid[1:]:
        empty = empty.filter(_blank(cells.gather(empty))) if len(empty) else empty
    table = Table(tuple(map(Column, headers, grid, strict=False)), replace(source, empty_rows=len(empty)))
    return _without(table, empty.to_list())


def without_totals(table: Table) -> Table:
    """Leave out the rows that add up others, and say so."""
    if not (rows := totals_rows([column.cells for column in table.columns])):
        return table
    cells = (as_text(column.cells[rows[-1] : rows[-1] + 1]).item().strip() for column in table.columns)
    quoted = excerpt(", ".join(filter(None, cells)))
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
        if not is_short and (row := first_oversized(as_text(column.cells))) is not None:
            raise oversized(f'Row {row + 1} of {table.source.name}, column "{name}",')
    return table


def first_oversized(cells: pl.Series) -> int | None:
    rows = (cells.str.len_bytes() > MAX_CELL_BYTES).arg_true()
    return rows[0] if len(rows) else None


def oversized(where: str) -> StrclustError:
    return StrclustError(
        f"{where} has a cell of more than {MAX_CELL_BYTES // 10**6} MB, which is the limit. "
        "Shorten it, or look for a stray quote."
    )


def _blank(cells: pl.Series) -> pl.Series:
    return as_text(cells).str.strip_chars_start() == ""
