"""Cut a file into spans that executors read alone, with the reader that one machine uses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import polars as pl

from strclust.errors import StrclustError
from strclust.tables.body import check_cells
from strclust.tables.csv.encoding import SAMPLE_BYTES, to_utf8
from strclust.tables.csv.reading import read_delimited
from strclust.tables.loading import load
from strclust.tables.source import Reading, Source
from strclust.tables.table import Table

SPAN_BYTES = 1 << 24  # more needs more memory a task; fewer makes more tasks
SPAN_ROWS = 250_000  # the same, of a Parquet file
EMPTY_ROWS = re.compile(r"Left out ([\d,]+) empty rows?\.")


@contextmanager
def counting_from(skipped: int) -> Iterator[None]:
    """Correct the line or row that an error names, for a piece that comes after so many others."""
    try:
        yield
    except StrclustError as error:
        message = re.sub(r"^(Line|Row) (\d+)", lambda at: f"{at[1]} {int(at[2]) + skipped}", str(error))
        raise StrclustError(message) from None


class Part(NamedTuple):
    """Some rows of a file, and how many empty ones were left out among them."""

    table: Table
    empty_rows: int = 0


class Survey(NamedTuple):
    """What a run of whole lines holds."""

    start: int
    quotes: int
    lines: int
    closing: tuple[int, int]  # the bytes and lines that pass before a quote that was open is closed
    encoding: str


@dataclass(frozen=True)
class File:
    name: str  # as the user gave it
    path: Path  # as every executor finds it
    reading: Reading

    def bytes(self, start: int, stop: int) -> bytes:
        """Return the lines that begin in this range."""
        with self.path.open("rb") as file:
            file.seek(start := self.line_start(start))
            return file.read(max(self.line_start(stop) - start, 0))

    def line_start(self, offset: int) -> int:
        with self.path.open("rb") as file:
            file.seek(max(offset - 1, 0))
            return offset and offset - 1 + len(file.readline())

    def ranges(self) -> list[tuple[int, int]]:
        """Return the ranges of bytes to survey: none unless this is long text whose lines can be found."""
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            top = file.read(SAMPLE_BYTES)
        if size <= SPAN_BYTES or 0 in top or b"\n" not in top:
            return []
        return list(pairwise([0, *range(SAMPLE_BYTES, size, SPAN_BYTES), size]))

    def survey(self, start: int, stop: int) -> Survey:
        data = self.bytes(start, stop)
        # The branch that never matches is explained in tables/csv/quoting.py.
        closed = re.match(rb'[^"]*+"(?:[^"\n]*+"[^"]*+"|(?!))*+[^"\n]*+\n', data)
        closing = (closed.end(), closed[0].count(b"\n")) if closed else (0, 0)
        try:
            encoding = to_utf8(data, self.reading, self.name)[1]
        except StrclustError:  # Reading will say so, and name the right line.
            encoding = "utf-8"
        return Survey(self.line_start(start), data.count(b'"'), data.count(b"\n"), closing, encoding)

    def spans(self, surveys: Sequence[Survey]) -> list[Span]:
        """Return the spans of the file, given the surveys of its `ranges`."""
        if surveys:
            encoding = next((found.encoding for found in surveys if found.encoding != "utf-8"), "utf-8")
            file = replace(self, reading=replace(self.reading, encoding=encoding))
            cuts = [*_row_starts(surveys), (self.path.stat().st_size, 0)]
            top, top_lines = cuts[1]
            return [Lines(file, a, b, top, line - top_lines) for (a, line), (b, _) in pairwise(cuts)]
        with self.path.open("rb") as opened:
            is_parquet = opened.read(4) == b"PAR1"
        try:
            rows = (
                pl.scan_parquet(self.path, glob=False).select(pl.len()).collect().item() if is_parquet else 0
            )
        except pl.exceptions.PolarsError:  # `load` will say what is wrong.
            rows = 0
        return [Rows(self, start) for start in range(0, rows, SPAN_ROWS)] or [Span(self)]


def _row_starts(surveys: Sequence[Survey]) -> Iterator[tuple[int, int]]:
    """Yield where a row starts in each run, in bytes and lines. After an odd quote, a cell is still open."""
    quotes = lines = 0
    for found in surveys:
        more_bytes, more_lines = found.closing if quotes % 2 else (0, 0)
        yield found.start + more_bytes, lines + more_lines
        quotes, lines = quotes + found.quotes, lines + found.lines


def _part(table: Table) -> Part:
    counts = [found[1] for note in table.source.notes if (found := EMPTY_ROWS.fullmatch(note))]
    notes = tuple(note for note in table.source.notes if not EMPTY_ROWS.fullmatch(note))
    return Part(
        replace(table, source=replace(table.source, notes=notes)),
        sum(int(c.replace(",", "")) for c in counts),
    )


@dataclass(frozen=True)
class Span:
    """A whole file."""

    file: File

    def read(self) -> Part:
        return _part(load(self.file.path, self.file.reading))


@dataclass(frozen=True)
class Rows(Span):
    """Some rows of a Parquet file."""

    start: int

    def read(self) -> Part:
        rows = pl.scan_parquet(self.file.path, glob=False).slice(self.start, SPAN_ROWS).collect()
        with counting_from(self.start):
            return Part(check_cells(Table.of(rows, Source(self.file.name))))


@dataclass(frozen=True)
class Lines(Span):
    """Some lines of a text file. They are read below the file's `top`, which shows how it is spelled."""

    start: int
    stop: int
    top: int
    skipped: int  # the lines between the top and these

    def read(self) -> Part:
        file = self.file
        top, suffix = file.bytes(0, self.top), file.path.suffix.lower()
        above = _part(read_delimited(top, file.name, suffix, file.reading))
        if not self.start:
            return above
        with counting_from(self.skipped):
            both = _part(
                read_delimited(top + file.bytes(self.start, self.stop), file.name, suffix, file.reading)
            )
        columns = tuple(
            replace(column, cells=column.cells[len(above.table) :]) for column in both.table.columns
        )
        return Part(replace(both.table, columns=columns), both.empty_rows - above.empty_rows)
