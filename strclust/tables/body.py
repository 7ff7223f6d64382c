"""From a grid of cells that starts at the table's top to a `Table`: shared by text files and workbooks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.tables.source import MAX_CELL_BYTES, MAX_COLUMNS, Source, counted
from strclust.tables.table import Column, Table
from strclust.tables.text import as_text


def to_table(grid: Sequence[pl.Series], source: Source) -> Table:
    """Split off the header, and leave out the empty rows and the empty, unnamed columns at the right."""
    grid = list(grid)
    while len(grid) > 1 and _blank(grid[-1][:1]).all() and _blank(grid[-1]).all():
        grid.pop()
    if source.has_header:
        headers, grid = [as_text(cells[:1]).item() for cells in grid], [cells[1:] for cells in grid]
    else:
        headers = ["value"] if len(grid) == 1 else [f"column_{at + 1}" for at in range(len(grid))]

    empty = _blank(grid[0]).arg_true()
    for cells in grid[1:]:
        empty = empty.filter(_blank(cells.gather(empty))) if len(empty) else empty
    if len(empty):
        kept = np.ones(len(grid[0]), bool)
        kept[empty.to_numpy()] = False
        grid = [cells.filter(pl.Series(kept)) for cells in grid]
        source = replace(source, notes=(*source.notes, f"Left out {counted(len(empty), 'empty row')}."))
    return Table(tuple(map(Column, headers, grid, strict=False)), source)


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise StrclustError(
            f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only those you need."
        )


def check_cells(table: Table) -> Table:
    """Return `table` unless it is past a limit."""
    check_width(len(table.columns), table.source.name)
    for cells in table.text:
        if (row := first_oversized(cells)) is not None:
            raise oversized(f'Row {row + 1} of {table.source.name}, column "{cells.name}",')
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
