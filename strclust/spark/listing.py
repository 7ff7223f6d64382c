"""The user's table on the executors: its rows numbered, and its cells as they came."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.fields.inference.schema import draw_sample
from strclust.spark.shards import Frame, Grid, Home, Shards, starts_of
from strclust.tables import Column, Table
from strclust.tables.source import counted

MOST_ROWS = 2**31 - 1  # a pair of records is packed into 63 bits


@dataclass(frozen=True, eq=False)
class Layout:
    """A table without its rows. In a shard, its columns are named by their places: "0", "1" and so on."""

    empty: Table
    spark_types: tuple[Any, ...] = ()  # where it came as a Spark frame
    paths: tuple[str, ...] = ()  # where it came from files

    def table(self, rows: Frame, prefix: str = "") -> Table:
        columns = (Column(old.header, rows[f"{prefix}{at}"]) for at, old in enumerate(self.empty.columns))
        return Table(tuple(columns), self.empty.source)

    def text(self, rows: Frame) -> Frame:
        return self.table(rows).text


def by_place(table: Table) -> Frame:
    """Return a table's cells as a shard holds them."""
    return pl.DataFrame([column.cells.alias(str(at)) for at, column in enumerate(table.columns)])


@dataclass(frozen=True, eq=False)
class Pieces:
    """A table as it was read: an RDD of (number, frame), whose pieces may be of any size."""

    layout: Layout
    frames: Any
    sizes: dict[int, int]
    stored: Any  # the RDD that holds them

    @classmethod
    def read(cls, layout: Layout, frames: Any) -> Pieces:
        from pyspark import StorageLevel

        frames = frames.persist(StorageLevel.DISK_ONLY)
        return cls(layout, frames, dict(sorted(frames.mapValues(len).collect())), frames)

    def __len__(self) -> int:
        return sum(self.sizes.values())


@dataclass(frozen=True, eq=False)
class Listing:
    """A table in even shards, in order, with each `row`'s number."""

    layout: Layout
    rows: Shards
    size: int
    home: Home  # of a row's number

    def sample(self) -> Frame:
        """Return the sample that one machine would draw."""
        layout, places = self.layout, [str(at) for at in range(len(self.layout.empty.columns))]
        text = self.rows.map(lambda rows: pl.DataFrame(layout.text(rows).get_columns(), schema=places))
        return pl.DataFrame(text.reduce(draw_sample).get_columns(), schema=layout.empty.names)

    def describe(self) -> str:
        source = self.layout.empty.source
        return "\n  ".join([f"Read {counted(self.size, 'row')} from {source.describe()}.", *source.notes])


def spread(session: Any, *tables: Pieces) -> list[Listing]:
    """Cut the tables of one job into the same number of shards."""
    if (total := sum(map(len, tables))) > MOST_ROWS:
        raise StrclustError(f"There are {total:,} rows, and the limit is {MOST_ROWS:,}. Split the list.")
    grid = Grid.for_rows(session, total)
    return [_evened(grid, pieces) for pieces in tables]


def _evened(grid: Grid, pieces: Pieces) -> Listing:
    starts = dict(zip(pieces.sizes, starts_of(pieces.sizes.values()).tolist(), strict=True))
    size, shards, row = len(pieces), grid.size, pl.int_range(pl.len())

    def home(rows: NDArray[np.int64]) -> NDArray[np.int64]:
        return rows * shards // max(size, 1)

    numbered = pieces.frames.map(lambda item: (item[0], item[1].with_columns(row=row + starts[item[0]])))
    grid.kept.append(pieces.stored)
    empty = by_place(pieces.layout.empty).with_columns(row=row)
    return Listing(pieces.layout, grid.receive(numbered, empty, "row", home), size, home)
