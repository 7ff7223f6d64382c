"""Put several tables one under another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from strclust.tables.source import Dialect, Source
from strclust.tables.table import Column, Table, distinct_names, plain_name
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
    names, parts = dict(zip(headers, distinct_names(headers.values()), strict=True)), []
    for table, columns in zip(tables, keyed, strict=True):
        lacks = tuple(name for key, name in names.items() if key not in columns)
        parts.append(replace(table.source, lacks=lacks))
        if lacking := ", ".join(f'"{name}"' for name in lacks):
            notes.append(f"{table.source.name} lacks {lacking}.")
    name = ", ".join(table.source.name for table in tables)
    source = Source(
        name, shared_dialect(tables), notes=tuple(notes), native=parts[0].native, parts=tuple(parts)
    )
    files = pl.concat(pl.repeat(table.source.name, len(table), eager=True) for table in tables)
    return Table(tuple(stacked), source).with_columns({SOURCE_COLUMN: files})


def continued(table: Table, copies: Mapping[str, str]) -> Table:
    """Return a stack in which each key of `copies` also fills the blanks of the column that it maps to."""
    columns = dict(zip(table.names, table.columns, strict=True))
    for name, target in copies.items():
        own, other = _alike([columns[target].cells, columns[name].cells])
        columns[target] = Column(columns[target].header, own.zip_with(as_text(own) != "", other))
    return replace(table, columns=tuple(columns.values()))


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
    present = _alike([column.cells for column in columns if column])
    parts, blank = iter(present), present[0]
    return pl.concat(next(parts) if c else blank.clear(len(t)) for c, t in zip(columns, tables, strict=True))


def _alike(columns: list[pl.Series]) -> list[pl.Series]:
    """Return columns in a type that holds them all: their own if they share it, and at the last text."""
    types = {cells.dtype for cells in columns} - {pl.Null()}
    if len(types) <= 1:
        return [cells.cast(*types) for cells in columns] if types else columns
    if all(dtype.is_signed_integer() for dtype in types):
        return [cells.cast(pl.Int128 if pl.Int128 in types else pl.Int64) for cells in columns]
    return list(map(as_sheet_cells if SHEET_CELL in types else as_text, columns))
