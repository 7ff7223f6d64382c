"""Write a table in the format that its file name asks for."""

import codecs
import io
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import polars as pl

from strclust.errors import StrclustError
from strclust.runtime import progress
from strclust.runtime.threads import each_into
from strclust.tables.atomic import AnyPath, atomic_write
from strclust.tables.frames import to_polars
from strclust.tables.source import NO_DELIMITER, Dialect
from strclust.tables.table import Column, Table
from strclust.tables.text import as_text

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_ROWS_AT_ONCE = 50_000  # bounds the memory that spelled-out text takes
_TABBED = (".tsv", ".tab", ".txt")  # a .txt without tabs would be read back as one value a line
_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".jsonl", ".xml", ".html", ".pdf", ".zip", ".npy")


def write(table: Table, path: AnyPath | None = None) -> None:
    """Write `table` to `path`, whole or not at all; with no path or `-`, to standard output.

    Text is spelled as the table's source was.
    """
    if path is None or path == "-":
        dialect = replace(_dialect(table, ""), sep_line=False)
        if sys.stdout.isatty():
            dialect = replace(dialect, encoding=sys.stdout.encoding, bom=False, newline="\n")
        sys.stdout.flush()
        _write_text(table, sys.stdout.buffer, dialect)
        sys.stdout.buffer.flush()
        return
    suffix = check_format(path, len(table))
    with progress.task(f"Writing {path}"), atomic_write(path) as file:
        if suffix == ".xlsx":
            from strclust.tables.xlsx.writing import write_workbook

            write_workbook(table, file)
        elif suffix == ".parquet":  # Through memory, since polars rewords the errors of a full disk.
            to_polars(table).write_parquet(packed := io.BytesIO())
            file.write(packed.getbuffer())
        elif os.fspath(path).lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as zipped:
                _write_text(table, zipped, _dialect(table, suffix))
        else:
            _write_text(table, file, _dialect(table, suffix))


def check_format(path: AnyPath, rows: int = 0) -> str:
    """Return the extension that decides the format of a table's file, if so many rows can be written."""
    name = os.fspath(path).lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in _UNWRITTEN or name.endswith((".xlsx.gz", ".parquet.gz")):
        raise StrclustError(f"Cannot write a table as {path}. End the name in .csv, .tsv, .xlsx or .parquet.")
    if suffix == ".xlsx" and rows > SHEET_ROWS:
        raise StrclustError(
            f"A sheet holds {SHEET_ROWS:,} rows, not {rows:,}. Write .csv or .parquet instead."
        )
    return suffix


def _dialect(table: Table, suffix: str) -> Dialect:
    # Excel takes UTF-8 for what it is only after a BOM.
    from_workbook = any(source.sheet for source in (table.source, *table.source.parts))
    dialect = table.source.dialect or Dialect(bom=from_workbook and bool(suffix))
    was_tabbed = table.source.name.lower().removesuffix(".gz").endswith(_TABBED) and dialect.delimiter == "\t"
    if suffix in _TABBED:
        return replace(dialect, delimiter="\t", sep_line=False)
    if dialect.delimiter == NO_DELIMITER or (suffix == ".csv" and was_tabbed):
        return replace(dialect, delimiter=",", sep_line=False)
    return dialect


def _write_text(table: Table, file: BinaryIO | io.BufferedIOBase, dialect: Dialect) -> None:
    headers = pl.DataFrame({str(at): [str(column.header)] for at, column in enumerate(table.columns)})
    cells = pl.DataFrame({str(at): _plain(column) for at, column in enumerate(table.columns)})
    if not dialect.encoding.startswith("utf") and not _can_spell([headers, cells], dialect.encoding):
        progress.note(f"Wrote UTF-8, since {dialect.encoding} lacks some of the result's letters.")
        dialect = replace(dialect, encoding="utf-8", bom=True)
    encode = codecs.getincrementalencoder(dialect.encoding)().encode
    sep_line = f"sep={dialect.delimiter}{dialect.newline}" * dialect.sep_line
    file.write(encode("\ufeff" * dialect.bom + sep_line))

    def spell(rows: pl.DataFrame) -> memoryview:
        if rows.width > 1:  # polars would write "" for each blank; alone on a line, that keeps the row.
            rows = rows.with_columns(pl.col(pl.String).replace("", None))
        spelled = io.BytesIO()
        rows.write_csv(
            spelled, include_header=False, separator=dialect.delimiter, line_terminator=dialect.newline
        )
        return spelled.getbuffer()

    def put(spelled: memoryview) -> None:
        file.write(spelled if dialect.encoding == "utf-8" else encode(str(spelled, "utf-8")))

    each_into(put, spell, [headers, *cells.iter_slices(_ROWS_AT_ONCE)])


def _plain(column: Column) -> pl.Series:
    return column.cells if column.cells.dtype.is_numeric() else as_text(column.cells)


def _can_spell(frames: list[pl.DataFrame], encoding: str) -> bool:
    try:
        for frame in frames:
            for cells in frame.select(pl.col(pl.String)):
                cells.filter(cells.str.len_bytes() != cells.str.len_chars()).str.join().item().encode(
                    encoding
                )
    except UnicodeError:
        return False
    return True
