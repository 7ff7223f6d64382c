"""Open whatever the user gives as a table."""

import os
import sys
from dataclasses import replace
from typing import Any

from strclust.errors import StrclustError, suggest
from strclust.runtime.forks import check_polars
from strclust.tables.atomic import as_path
from strclust.tables.body import check_cells, without_totals
from strclust.tables.columnar import read_arrow, read_parquet
from strclust.tables.csv.reading import read_delimited
from strclust.tables.formats import READ, Format, format_of, suffix_of
from strclust.tables.frames import from_frame, is_frame
from strclust.tables.json_lines import read_json_lines
from strclust.tables.source import Reading, Source
from strclust.tables.stacking import stack
from strclust.tables.table import Table
from strclust.tables.unpacking import require_room, unpack
lazy from strclust.tables.workbooks.reading import read_workbook


def load(data: Any, reading: Reading | None = None, name: str = "the table") -> Table:
    """Return a table for a path, `-`, a frame, a list of dicts or of strings, or a list of paths and frames.

    `name` is what messages call data that is not a file.

    >>> load([{"name": "Ann", "zip": 2134}, {"name": "Bo"}]).text.rows()
    [('Ann', '2134'), ('Bo', '')]
    """
    return stack(load_each(data, reading, name))


def load_each(data: Any, reading: Reading | None = None, name: str = "the table") -> list[Table]:
    """Return the one table that `data` is, or the several that it lists."""
    check_polars()
    if isinstance(data, Table):
        return [data]
    if isinstance(data, str | os.PathLike):
        return [_read_file(os.fsdecode(data), reading or Reading())]
    if _lists_tables(data):
        return [load(item, reading, f"table {number}") for number, item in enumerate(data, 1)]
    return [check_cells(from_frame(data, name))]


def paths_of(data: Any) -> list[str]:
    """Return the files that `data` names."""
    items = data if _lists_tables(data) else [data]
    return [os.fsdecode(item) for item in items if isinstance(item, str | os.PathLike)]


def _lists_tables(data: Any) -> bool:
    """Say whether a list holds tables. Its strings are values unless each ends as a table's file does."""
    if not isinstance(data, list | tuple) or not data:
        return False
    if all(isinstance(item, str) for item in data):
        return all(suffix_of(item) in (*READ, ".zip") for item in data)
    return all(isinstance(item, str | os.PathLike | Table) or is_frame(item) for item in data)


def _read_file(path: str, reading: Reading) -> Table:
    name = "standard input" if path == "-" else path
    data, suffix = unpack(_read_bytes(path), name, suffix_of(path))
    match found := format_of(data, name, suffix):
        case Format.TEXT:
            table = read_delimited(data, name, suffix, reading)
        case Format.WORKBOOK:
            table = read_workbook(data, name, reading)
        case Format.PARQUET:
            table = check_cells(Table.of(read_parquet(data, name), Source(name)))
        case Format.ARROW:
            table = check_cells(Table.of(read_arrow(data, name), Source(name)))
        case Format.JSON_LINES:
            table = check_cells(Table.of(read_json_lines(data, name, reading), Source(name)))
    if found in (Format.TEXT, Format.WORKBOOK) and not reading.likely_header:  # Our own files have no totals.
        table = without_totals(table)
    whole_path = path if path == "-" else str(as_path(path).absolute())
    return replace(table, source=replace(table.source, path=whole_path))


def check_exists(path: str) -> None:
    """Refuse the name of a file that is not there."""
    if path != "-" and not (file := as_path(path)).exists():
        hint = suggest(file.name, [near.name for near in file.parent.glob("[!.]*.*")])
        hint = hint if hint.endswith("?") else "Check its name and folder."
        raise StrclustError(f"There is no file {path}. {hint}")


def _read_bytes(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read()
    file = as_path(path)
    try:
        check_exists(path)
        require_room(file.stat().st_size, path)
        return file.read_bytes()
    except OSError as error:
        raise StrclustError(f"Cannot read {path}: {error.strerror}.") from None
