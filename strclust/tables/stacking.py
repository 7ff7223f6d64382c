"""Put several tables one under another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from strclust.tables.source import Dialect, Source
from strclust.tables.table import Column, Table, plain_name
from strclust.tables.text import SHEET_CELL, as_sheet_cells, as_text

SOURCE_COLUMN = "source_file"


def stack(tables: Sequence[Table]) -> Table:
    """Return the rows of all the tables, and a column that names each row's file.

    Columns are paired by name, whatever their order or letter case; without a header, by position.
    """
    if len(tables) == 1:
        return tables[0]
    model = next((table for table in tables if table.source.has_header), tables[0])
    keyed = []
    for table in tables:
        by_position = not table.source.has_header and len(table.columns) == len(model.columns)
        keyed.append(dict(zip(_keys(model if by_position else table), table.columns, strict=True)))
    headers: dict[tuple[str, int], Any] = {}
    for columns in [keyed[tables.index(model)], *keyed]:
        for key, column in columns.items():
            headers.setdefault(key, column.header)
    stacked = [
        Column(header, _concatenate([columns.get(key) for columns in keyed], tables))
        for key, header in headers.items()
    ]
    notes = [f"{table.source.name}: {note}" for table in tables for note in table.source.remarks]
    for table, columns in zip(tables, keyed, strict=True):
        if lacking := ", ".join(f'"{header}"' for key, header in headers.items() if key not in columns):
            notes.append(f"{table.source.name} lacks {lacking}: its rows are blank there.")
    name = ", ".join(table.source.name for table in tables)
    parts = tuple(table.source for table in tables)
    source = Source(name, shared_dialect(tables), notes=tuple(notes), native=parts[0].native, parts=parts)
    files = pl.concat(pl.repeat(table.source.name, len(table), eager=True) for table in tables)
    return Table(tuple(stacked), source).with_columns({SOURCE_COLUMN: files})


def shared_dialect(tables: Sequence[Table]) -> Dialect | None:
    """Return how to spell a result made of several inputs: UTF-8 with a BOM where they differ."""
    dialects = [table.source.dialect for table in tables]
    first = next(filter(None, dialects), None)
    if first is None:
        return None
    if len({dialect and (dialect.encoding, dialect.bom) for dialect in dialects}) > 1:
        return replace(first, encoding="utf-8", bom=True)
    return first


def _keys(table: Table) -> list[tuple[str, int]]:
    plain = [plain_name(name) for name in table.names]
    return [(name, plain[:at].count(name)) for at, name in enumerate(plain)]


def _concatenate(columns: Sequence[Column | None], tables: Sequence[Table]) -> pl.Series:
    types = [column.cells.dtype for column in columns if column]
    if all(dtype.is_integer() for dtype in types) and len(set(types)) > 1 and pl.UInt64 not in types:
        types = [pl.Int64()]
    dtype = types[0] if len(set(types)) == 1 else SHEET_CELL if SHEET_CELL in types else pl.String()
    parts = []
    for column, table in zip(columns, tables, strict=True):
        cells = column.cells if column else pl.Series(dtype=dtype).extend_constant(None, len(table))
        if dtype.is_integer():
            cells = cells.cast(dtype)
        elif cells.dtype != dtype:
            cells = as_sheet_cells(cells) if dtype == SHEET_CELL else as_text(cells)
        parts.append(cells)
    return pl.concat(parts)
