"""The user's table in shards: its rows numbered, and its cells as they came."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from strclust.engine.shards import Frame, Home, Shards
from strclust.tables import Table
from strclust.tables.source import counted
from strclust.tables.table import Rows

_CELLS_AT_ONCE, _FEWEST_AT_ONCE = 2_000_000, 20_000  # cells and rows that a sample is drawn from as text


@dataclass(frozen=True, eq=False)
class Layout:
    """A table without its rows. In a shard, its columns are named by their places: "0", "1" and so on."""

    empty: Table
    paths: tuple[str, ...] = ()  # where it came from files
    spark_types: tuple[Any, ...] = ()  # where it came as a Spark frame
    whole: Table | None = None  # where this process holds it

    def table(self, rows: Frame, prefix: str = "") -> Table:
        """Return the user's columns of a shard, whose names there may have a `prefix`."""
        whole, numbers = self.whole, rows[f"{prefix}row"]
        if whole is not None and "0:row" not in rows and _are_all(numbers, len(whole)):
            return whole
        columns = []
        for at, column in enumerate((self.empty if whole is None else whole).columns):
            native = None
            if whole is not None and column.native is not None:
                origins = rows.get_column(f"{at}:row", default=numbers)
                native = None if origins.has_nulls() else column.native[origins.to_numpy()]
            columns.append(replace(column, cells=rows[f"{prefix}{at}"], native=native))
        return Table(tuple(columns), self.empty.source)

    def text(self, rows: Frame) -> Frame:
        return self.table(rows).text

    def text_of(self, rows: Frame, names: Iterable[str]) -> Frame:
        """Return the text of only these columns. That of the others may be several times the file's size."""
        table = self.table(rows)
        columns = [table.column(name) for name in dict.fromkeys(names)]
        return pl.DataFrame(columns) if columns else pl.DataFrame(height=len(table))

    def pick(self, rows: Frame, places: Mapping[str, Rows]) -> list[pl.Series]:
        """Return columns for a new shard, each with the cells at the `places` given under its name.

        Beside column "3" goes "3:row": where each cell came from, to find it in the user's own frame.
        """
        picked = by_place(self.table(rows).pick(places))
        origins = [rows["row"].gather(places[name]) for name in self.empty.names]
        return [*picked, *(numbers.alias(f"{at}:row") for at, numbers in enumerate(origins))]


def _are_all(numbers: pl.Series, count: int) -> bool:
    return len(numbers) == count and numbers.equals(pl.int_range(count, eager=True), check_dtypes=False)


def by_place(table: Table) -> Frame:
    """Return a table's cells as a shard holds them."""
    return pl.DataFrame([column.cells.alias(str(at)) for at, column in enumerate(table.columns)])


@dataclass(frozen=True, eq=False)
class Listing:
    """A table in even shards, in order, with each `row`'s number."""

    layout: Layout
    rows: Shards
    size: int
    home: Home  # of a row's number

    def sample(self, draw: Callable[[Frame], Frame]) -> Frame:
        """Return what `draw`, which must choose rows by their content, would take from the whole text."""
        layout = self.layout

        def drawn(rows: Frame) -> Frame:
            runs = (
                rows.iter_slices(max(_CELLS_AT_ONCE // rows.width, _FEWEST_AT_ONCE)) if len(rows) else [rows]
            )
            return pl.concat(draw(layout.text(run)) for run in runs)

        return self.rows.map(drawn).reduce(draw)

    def describe(self) -> str:
        source = self.layout.empty.source
        return "\n  ".join([f"Read {counted(self.size, 'row')} from {source.describe()}.", *source.remarks])


@dataclass(frozen=True, eq=False)
class Output:
    """A result: its shards, in order, and how each becomes a table."""

    rows: Shards
    table_of: Callable[[Frame], Table]
    spark_types: tuple[Any, ...] = ()  # of its first columns, where they are known
    same_rows: bool = False  # as the table that came in, so that it may keep its index
