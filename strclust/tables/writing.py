"""Write a table in the format that its file name asks for."""

import codecs
import gzip
import importlib
import io
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from strclust.errors import StrclustError
from strclust.runtime import progress
from strclust.runtime.threads import each_into
from strclust.tables.atomic import AnyPath, as_path, atomic_write
from strclust.tables.formats import PACKED, TABBED, Format, format_for, suffix_of
from strclust.tables.frames import to_polars
from strclust.tables.source import NO_DELIMITER, Dialect
from strclust.tables.table import Table
from strclust.tables.text import as_text
lazy from strclust.tables.workbooks.writing import write_workbook

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_ROWS_AT_ONCE = 50_000  # bounds the memory that spelled-out text takes


def write(table: Table, path: AnyPath | None = None) -> None:
    """Write `table` to `path`, whole or not at all; with no path or `-`, to standard output.

    Text is spelled as the table's source was.
    """
    if path is None or path == "-":
        _write_out(table)
        return
    suffix, found = check_format(path, len(table)), format_for(os.fspath(path))
    with progress.task(f"Writing {path}"), atomic_write(path) as plain, packed(plain, path) as file:
        match found:
            case Format.TEXT:
                _write_text(table, file, _dialect(table, suffix))
            case Format.WORKBOOK:
                write_workbook(table, file)
            case Format.JSON_LINES:
                each_into(file.write, _json_lines, list(_for_json(table).iter_slices(_ROWS_AT_ONCE)))
            case Format.PARQUET | Format.ARROW:  # Through memory, since polars rewords a full disk's error.
                frame, buffer = to_polars(table), io.BytesIO()
                try:
                    if found == Format.PARQUET:
                        frame.write_parquet(buffer)
                    else:
                        frame.write_ipc(buffer, compression="lz4", compat_level=pl.CompatLevel.oldest())
                except pl.exceptions.PolarsError as error:
                    raise StrclustError(
                        f"Cannot write {path} as {found}: {error}. Write .csv instead."
                    ) from None
                file.write(buffer.getbuffer())


def check_format(path: AnyPath, rows: int = 0) -> str:
    """Return the extension that decides the format of a table's file, if so many rows can be written."""
    as_path(path)
    if format_for(name := os.fsdecode(path)) == Format.WORKBOOK and rows > SHEET_ROWS:
        raise StrclustError(
            f"A sheet holds {SHEET_ROWS:,} rows, not {rows:,}. Write .csv or .parquet instead."
        )
    return suffix_of(name)


def _write_out(table: Table) -> None:
    dialect = replace(_dialect(table, ""), sep_line=False)
    if sys.stdout.isatty():
        dialect = replace(dialect, encoding=sys.stdout.encoding, bom=False, newline="\n")
    sys.stdout.flush()
    _write_text(table, sys.stdout.buffer, dialect)
    sys.stdout.buffer.flush()


def packed(file: BinaryIO, path: AnyPath) -> AbstractContextManager[Any]:
    """Return `file` behind the compression that its name asks for."""
    if (module := PACKED.get(Path(path).suffix.lower())) is None:
        return nullcontext(file)
    if module == "gzip":  # With no name or time in it, the same result gives the same bytes.
        return gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)
    options = {"preset": 1} if module == "lzma" else {}  # Its default takes longer than the job.
    return importlib.import_module(f"compression.{module}").open(file, "wb", **options)  # type: ignore[no-any-return]


def _for_json(table: Table) -> pl.DataFrame:
    """Return the table with text for the types that JSON has no spelling of."""
    frame = to_polars(table)
    unspelt = (pl.Binary, pl.Object, pl.BaseExtension)
    return frame.with_columns(
        as_text(cells).alias(cells.name) for cells in frame if isinstance(cells.dtype, unspelt)
    )


def _json_lines(rows: pl.DataFrame) -> memoryview:
    rows.write_ndjson(spelled := io.BytesIO())
    return spelled.getbuffer()


def _dialect(table: Table, suffix: str) -> Dialect:
    # Excel takes UTF-8 for what it is only after a BOM.
    from_workbook = any(source.sheet for source in (table.source, *table.source.parts))
    dialect = table.source.dialect or Dialect(bom=from_workbook and bool(suffix))
    was_tabbed = suffix_of(table.source.name) in TABBED and dialect.delimiter == "\t"
    if suffix in TABBED:
        return replace(dialect, delimiter="\t", sep_line=False)
    if dialect.delimiter == NO_DELIMITER or (suffix == ".csv" and was_tabbed):
        return replace(dialect, delimiter=",", sep_line=False)
    return dialect


def _write_text(table: Table, file: BinaryIO | io.BufferedIOBase, dialect: Dialect) -> None:
    headers = pl.DataFrame({str(at): [str(column.header)] for at, column in enumerate(table.columns)})
    cells = pl.DataFrame({str(at): column.cells for at, column in enumerate(table.columns)})
    if not dialect.encoding.startswith("utf") and not _can_spell([headers, cells], dialect.encoding):
        progress.note(f"Wrote UTF-8, since {dialect.encoding} lacks some of the result's letters.")
        dialect = replace(dialect, encoding="utf-8", bom=True)
    encode = codecs.getincrementalencoder(dialect.encoding)().encode
    sep_line = f"sep={dialect.delimiter}{dialect.newline}" * dialect.sep_line
    file.write(encode("\ufeff" * dialect.bom + sep_line))

    def spell(rows: pl.DataFrame) -> memoryview:
        rows = pl.DataFrame([_plain(cells) for cells in rows])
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


def _plain(cells: pl.Series) -> pl.Series:
    return cells if cells.dtype.is_numeric() else as_text(cells).alias(cells.name)


def _can_spell(frames: list[pl.DataFrame], encoding: str) -> bool:
    try:
        for frame in frames:
            for cells in (as_text(cells) for cells in frame if not cells.dtype.is_numeric()):
                cells.filter(cells.str.len_bytes() != cells.str.len_chars()).str.join().item().encode(
                    encoding
                )
    except UnicodeError:
        return False
    return True
