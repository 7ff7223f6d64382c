"""Open whatever the user gives as a table."""

import io
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import polars as pl

from strclust.errors import StrclustError, suggest
from strclust.runtime import memory
from strclust.tables.body import check_cells
from strclust.tables.csv.reading import read_delimited
from strclust.tables.frames import from_frame
from strclust.tables.source import Reading, Source
from strclust.tables.stacking import stack
from strclust.tables.table import Table

_MEMORY_A_BYTE = 3  # the file's bytes, and its cells
_UNPACK_STEP = 1 << 26
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"SQLite format": "a database",
}


def load(data: Any, reading: Reading | None = None, name: str = "the table") -> Table:
    """Return a table for a path, `-`, a list of `Path`s, a frame, a list of dicts or a list of strings.

    `name` is what messages call data that is not a file.

    >>> load([{"name": "Ann", "zip": 2134}, {"name": "Bo"}]).text.rows()
    [('Ann', '2134'), ('Bo', '')]
    """
    if isinstance(data, Table):
        return data
    if paths := paths_of(data):
        return stack([_read_file(path, reading or Reading()) for path in paths])
    return check_cells(from_frame(data, name))


def paths_of(data: Any) -> list[str]:
    """Return the files that `data` names. In a list, only `Path`s are files: strings are values."""
    if isinstance(data, str | os.PathLike):
        return [os.fsdecode(data)]
    if isinstance(data, list | tuple) and all(isinstance(item, os.PathLike) for item in data):
        return [os.fsdecode(path) for path in data]
    return []


def _read_file(path: str, reading: Reading) -> Table:
    name = "standard input" if path == "-" else path
    data = _read_bytes(path)
    if data.startswith(b"\x1f\x8b"):
        data = _unpack(data, name)
    if data.startswith(b"PK\x03\x04"):
        from strclust.tables.xlsx.reading import read_workbook

        return read_workbook(data, name, reading)
    if data.startswith(b"PAR1") and 0 in data:
        try:
            return check_cells(Table.of(pl.read_parquet(data), Source(name)))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            reason = str(error).splitlines()[0]
            raise StrclustError(f"{name} is a damaged Parquet file ({reason}). Export it again.") from None
    for signature, what in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise StrclustError(f"{name} is {what}. Save the table as .xlsx or CSV.")
    suffix = Path(path.lower().removesuffix(".gz")).suffix
    if suffix in (".json", ".jsonl", ".ndjson", ".xml", ".html"):
        raise StrclustError(f"{name} is not a table that strclust reads. Save it as CSV, .xlsx or Parquet.")
    return read_delimited(data, name, suffix, reading)


def check_exists(path: str) -> None:
    """Refuse the name of a file that is not there."""
    if path != "-" and not (file := Path(path).expanduser()).exists():
        hint = suggest(file.name, [near.name for near in file.parent.glob("*.*")])
        hint = hint if hint.endswith("?") else "Check its name and folder."
        raise StrclustError(f"There is no file {path}. {hint}")


def _read_bytes(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read()
    file = Path(path).expanduser()
    try:
        check_exists(path)
        _require(file.stat().st_size, path)
        return file.read_bytes()
    except OSError as error:
        raise StrclustError(f"Cannot read {path}: {error.strerror}.") from None


def _unpack(data: bytes, name: str) -> bytes:
    import gzip

    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while unpacked.write(file.read(_UNPACK_STEP)):
                _require(unpacked.tell(), name)
    except (OSError, EOFError, zlib.error) as error:
        raise StrclustError(f"{name} is a damaged gzip file ({error}). Copy or pack it again.") from None
    return unpacked.getvalue()


def _require(size: int, name: str) -> None:
    memory.require(_MEMORY_A_BYTE * size, f"Reading {name}", "Split the file, or use --spark.")
