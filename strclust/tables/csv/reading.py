"""Read CSV, TSV and plain lists."""

import re
from dataclasses import replace

import polars as pl

from strclust.errors import StrclustError
from strclust.tables import body
from strclust.tables.csv.dialect import find_delimiter, is_delimited, top_lines
from strclust.tables.csv.encoding import SAMPLE_BYTES, to_utf8
from strclust.tables.csv.quoting import QUOTED, line_at, regularise
from strclust.tables.header import SAMPLE_ROWS, Top, find_top
from strclust.tables.source import NO_DELIMITER, Dialect, PlaceError, Reading, Source, counted, excerpt
from strclust.tables.table import Table
from strclust.tables.text import packed_text

_SEP_LINE = re.compile(rb'"?sep=([^"\r\n])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)
_FENCE = re.compile(rb"```\w*(?=[\r\n])")
# Packing costs a little time, which pays only in a long table that has more columns than are compared.
_PACKED_FROM_BYTES, _PACKED_FROM_COLUMNS = 1 << 23, 12
_TRIAL_ROWS = 20_000


def read_delimited(data: bytes, name: str, suffix: str, reading: Reading) -> Table:
    """Read the bytes of a text file whose name ends in `suffix`."""
    data, encoding, bom, notes = to_utf8(data, reading, name)
    if re.fullmatch(rb"[\s,;|]*+", data):
        raise StrclustError(f"{name} is empty: it has no header and no rows.")
    data = data.removesuffix(b"\x1a")  # DOS's end of file
    if fence := _FENCE.match(data):  # Text copied from a chat or a README. The lines keep their numbers.
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    newline = re.search(rb"\r\n?|\n", data)
    delimiter = reading.separator
    if sep_line := _SEP_LINE.match(data):  # Its line end stays, so that lines keep their numbers.
        delimiter, data = delimiter or sep_line[1].decode(), data[sep_line.end() :]
    if suffix == ".txt" and delimiter is None and not is_delimited(data):
        delimiter, data = NO_DELIMITER, _quote_lines(data)
        reading = reading if reading.header_line else replace(reading, no_header=True)

    guessed = delimiter is None
    delimiter = delimiter or find_delimiter(data, name, reading.likely)
    top = _find_top(data, delimiter, reading, name)
    if guessed and top.is_header and len(top.line.cells) == 1 and _is_prose(data, delimiter):
        delimiter = NO_DELIMITER
    if (regular := regularise(data, delimiter, name)) is not data:
        data, top = regular, _find_top(regular, delimiter, reading, name)

    dialect = Dialect(encoding, bom, delimiter, newline[0].decode() if newline else "\n", bool(sep_line))
    source = Source(name, dialect, has_header=top.is_header, notes=notes + top.notes)
    return body.to_table(_parse(data, delimiter, top, name), source)


def _quote_lines(data: bytes) -> bytes:
    return b'"%b"' % b'"\n"'.join(data.replace(b'"', b'""').splitlines())


def _find_top(data: bytes, delimiter: str, reading: Reading, name: str) -> Top:
    return find_top(top_lines(data, delimiter, SAMPLE_ROWS + (reading.header_line or 0)), reading, name)


def _is_prose(data: bytes, delimiter: str) -> bool:
    """Say whether the delimiter is punctuation, as in the one column `name` with the cell `Lee, Ann`."""
    sample, mark = data[:SAMPLE_BYTES], delimiter.encode()
    return 2 * sample.count(mark + b" ") >= sample.count(mark)


def _parse(data: bytes, delimiter: str, top: Top, name: str) -> list[pl.Series]:
    """Return the columns of strictly quoted text, from the table's top line on."""
    mark = re.escape(delimiter.encode())
    cell = rb"(?:%b|[^%b\n]*+)" % (QUOTED, mark)
    start = _match(rb"(?:[^\r\n]*+(?:\r\n?|\n)){%d}" % (top.line.number - 1), data, 0)
    first_row = data[start : _match(rb"%b(?:%b%b)*+" % (cell, mark, cell), data, start)]
    width = re.sub(QUOTED, b"", first_row).count(delimiter.encode()) + 1
    if not top.is_header:
        width = max(width, *(len(line.cells) for line in top_lines(data, delimiter)))
    body.check_width(width, name)

    def read(truncate: bool, schema: dict[str, pl.DataType], rows: int | None = None) -> list[pl.Series]:
        return pl.read_csv(
            data[start:],
            has_header=False,
            separator=delimiter,
            schema=schema,
            n_rows=rows,
            empty_string_is_null=False,
            missing_columns="insert",
            extra_columns="ignore" if truncate else "raise",
            truncate_ragged_lines=truncate,
        ).get_columns()

    schema: dict[str, pl.DataType] = {f"column_{at + 1}": pl.String() for at in range(width)}
    if len(data) >= _PACKED_FROM_BYTES and width >= _PACKED_FROM_COLUMNS:
        trial, packed = read(True, schema, _TRIAL_ROWS), packed_text()
        schema |= {cells.name: packed for cells in trial if 3 * cells.n_unique() <= 2 * len(cells)}
    try:
        grid = read(False, schema)
    except pl.exceptions.PolarsError:  # Some row is too long, which is harmless if the rest of it is blank.
        fitting = rb'%b(?:%b%b){0,%d}+(?:%b(?:""| *+))*+' % (cell, mark, cell, width - 1, mark)
        stop = _match(rb"(?:%b\r?(?:\n|\Z))*+" % fitting, data, start)
        if stop < len(data):
            extra = data[_match(fitting, data, stop) :][:200].splitlines()[0].decode(errors="ignore")
            raise PlaceError(
                "Line",
                line_at(data, stop),
                f"of {name} has text beyond the {counted(width, 'column')} of "
                f'line {top.line.number}: "{excerpt(extra)}". Put quotes around a cell that holds the '
                "delimiter, or name the extra column; --delimiter and --header-line correct a misread file.",
            ) from None
        grid = read(True, schema)

    for cells in grid:
        if (row := body.first_oversized(cells)) is not None:
            offset = _match(rb'(?:(?:[^"\n]++|%b)*+\n){%d}' % (QUOTED, row), data, start)
            raise body.oversized("Line", line_at(data, offset), f"of {name}")
    return grid


def _match(pattern: bytes, data: bytes, start: int) -> int:
    """Return where `pattern`, matched at `start`, ends."""
    found = re.compile(pattern).match(data, start)
    return found.end() if found else start
