"""Cut a file into spans that executors read alone, with the reader that one machine uses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from strclust.errors import StrclustError
from strclust.tables.body import check_cells, without_totals
from strclust.tables.columnar import parquet_rows, read_parquet
from strclust.tables.csv.encoding import SAMPLE_BYTES, to_utf8
from strclust.tables.csv.reading import read_delimited
from strclust.tables.formats import Format, format_of, suffix_of
from strclust.tables.loading import load
from strclust.tables.source import PlaceError, Reading, Source
from strclust.tables.table import Table

SPAN_BYTES = 1 << 24  # more needs more memory a task; fewer makes more tasks
SPAN_ROWS = 250_000  # the same, of a Parquet file


@contextmanager
def _counting_from(skipped: int) -> Iterator[None]:
    """Correct the line or row that an error names, for a piece that comes after so many others."""
    try:
        yield
    except PlaceError as error:
        raise error.after(skipped) from None


class Survey(NamedTuple):
    """What a run of whole lines holds."""

    start: int
    quotes: int
    lines: int
    closing: tuple[int, int]  # the bytes and lines that pass before a quote that was open is closed
    encoding: str
    notes: tuple[str, ...]  # on the encoding


@dataclass(frozen=True)
class File:
    name: str  # as the user gave it
    path: Path  # as every executor finds it
    reading: Reading
    notes: tuple[str, ...] = ()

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
        if format_of(top, self.name, suffix_of(self.name)) != Format.TEXT or top.startswith(b"```"):
            return []
        return list(pairwise([0, *range(SAMPLE_BYTES, size, SPAN_BYTES), size]))

    def survey(self, start: int, stop: int) -> Survey:
        data = self.bytes(start, stop)
        closed = re.match(rb'[^"]*+"(?:[^"\n]*+"[^"]*+")*+[^"\n]*+\n', data)
        closing = (closed.end(), closed[0].count(b"\n")) if closed else (0, 0)
        try:
            _, encoding, _, notes = to_utf8(data, self.reading, self.name)
        except StrclustError:  # Reading will say so, and name the right line.
            encoding, notes = "utf-8", ()
        return Survey(self.line_start(start), data.count(b'"'), data.count(b"\n"), closing, encoding, notes)

    def spans(self, surveys: Sequence[Survey]) -> list[Span]:
        """Return the spans of the file, given the surveys of its `ranges`."""
        if surveys:
            telling = next((found for found in surveys if found.encoding != "utf-8"), surveys[0])
            file = replace(
                self, reading=replace(self.reading, encoding=telling.encoding), notes=telling.notes
            )
            cuts = [*_row_starts(surveys), (self.path.stat().st_size, 0)]
            top, top_lines = cuts[1]
            return [Lines(file, a, b, top, line - top_lines) for (a, line), (b, _) in pairwise(cuts)]
        with self.path.open("rb") as opened:
            is_parquet = opened.read(4) == b"PAR1"
        rows = parquet_rows(self.path, self.name) if is_parquet else 0
        return [Rows(self, start) for start in range(0, rows, SPAN_ROWS)] or [Span(self)]


def _row_starts(surveys: Sequence[Survey]) -> Iterator[tuple[int, int]]:
    """Yield where a row starts in each run, in bytes and lines. After an odd quote, a cell is still open."""
    quotes = lines = 0
    for found in surveys:
        more_bytes, more_lines = found.closing if quotes % 2 else (0, 0)
        yield found.start + more_bytes, lines + more_lines
        quotes, lines = quotes + found.quotes, lines + found.lines


@dataclass(frozen=True)
class Span:
    """A whole file."""

    file: File

    def read(self) -> Table:
        return load(self.file.path, self.file.reading)


@dataclass(frozen=True)
class Rows(Span):
    """Some rows of a Parquet file."""

    start: int

    def read(self) -> Table:
        rows = read_parquet(self.file.path, self.file.name, slice(self.start, self.start + SPAN_ROWS))
        with _counting_from(self.start):
            return check_cells(Table.of(rows, Source(self.file.name)))


@dataclass(frozen=True)
class Lines(Span):
    """Some lines of a text file. They are read below the file's `top`, which shows how it is spelled."""

    start: int
    stop: int
    top: int
    skipped: int  # the lines between the top and these

    def read(self) -> Table:
        file = self.file
        top, suffix = file.bytes(0, self.top), file.path.suffix.lower()
        above = read_delimited(top, file.name, suffix, file.reading)
        source = replace(above.source, notes=file.notes + above.source.notes)
        if not self.start:
            return replace(above, source=source)
        with _counting_from(self.skipped):
            both = read_delimited(top + file.bytes(self.start, self.stop), file.name, suffix, file.reading)
        columns = tuple(replace(column, cells=column.cells[len(above) :]) for column in both.columns)
        own = Table(columns, replace(source, left_out=both.source.left_out - source.left_out))
        is_last = self.stop == file.path.stat().st_size and not file.reading.likely_header
        return without_totals(own) if is_last else own
