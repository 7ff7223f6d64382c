"""A table of text that remembers what its cells were, so that results carry them untouched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError, suggest
from strclust.runtime import memory
from strclust.runtime.threads import each
from strclust.tables.source import Source, counted
from strclust.tables.text import as_text, unpacked

Rows = NDArray[np.integer[Any]]
_BYTES_A_CELL = 16  # its text is shared, not copied


@dataclass(frozen=True, eq=False)
class Column:
    """One column: its header as the user wrote it, and its cells.

    `cells` is a polars series: text from a text file, typed from Parquet or a frame. `native` holds the
    same cells in the user's own library, where that is not polars.
    """

    header: Any
    cells: pl.Series
    native: Any = None

    def take(self, rows: Rows) -> Column:
        return Column(
            self.header, self.cells.rechunk().gather(rows), None if self.native is None else self.native[rows]
        )


@dataclass(frozen=True, eq=False)
class Table:
    """Columns and where they came from. No method changes a table.

    >>> table = Table.of({"Name ": ["Ann", None], "cluster_id": [7, 8]})
    >>> table.column("name").to_list()
    ['Ann', '']
    >>> table.with_columns({"cluster_id": [1, 2]}).names
    ['Name', 'old_cluster_id', 'cluster_id']
    """

    columns: tuple[Column, ...]
    source: Source = field(default_factory=Source)

    @classmethod
    def of(cls, columns: Mapping[str, Any] | pl.DataFrame, source: Source | None = None) -> Table:
        """Make a table of our own from arrays, lists or series. Given a `source`, it is written like it."""
        named = columns.to_dict() if isinstance(columns, pl.DataFrame) else columns
        return cls(tuple(Column(name, pl.Series(cells)) for name, cells in named.items()), source or Source())

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @cached_property
    def names(self) -> list[str]:
        """The headers without padding, made distinct; an empty third one is `column_3`."""
        return distinct_names(column.header for column in self.columns)

    @cached_property
    def text(self) -> pl.DataFrame:
        """Every cell as text, under `names`. A blank is "", never null."""
        return pl.DataFrame(
            [as_text(column.cells).alias(name) for name, column in zip(self.names, self.columns, strict=True)]
        )

    def find(self, name: str) -> str:
        """Return the one of `names` that the user means, whatever its letter case or padding."""
        name = str(name)
        if name in self.names:
            return name
        alike = [known for known in self.names if plain_name(known) == plain_name(name)]
        if len(alike) == 1:
            return alike[0]
        raise StrclustError(f'{self.source.name} has no column "{name}". {suggest(name, self.names)}')

    def column(self, name: str) -> pl.Series:
        """Return the text of the column that the user calls `name`."""
        name = self.find(name)
        return as_text(self.columns[self.names.index(name)].cells).alias(name)

    def unpacked(self) -> Table:
        """Return the table with plain text where reading packed it, to send it to another process."""
        return replace(self, columns=tuple(replace(c, cells=unpacked(c.cells)) for c in self.columns))

    def describe(self) -> str:
        """Say how the table was read, and what was left out."""
        read = f"Read {counted(len(self), 'row')} from {self.source.describe()}."
        return "\n  ".join([read, *self.source.remarks])

    def take(self, rows: Rows) -> Table:
        """Return these rows, in this order."""
        return self.pick(dict.fromkeys(self.names, rows))

    def emptied(self) -> Table:
        """Return the columns with no rows."""
        return Table(
            tuple(Column(column.header, column.cells.clear()) for column in self.columns), self.source
        )

    def pick(self, rows: Mapping[str, Rows]) -> Table:
        """Return a table whose every column has the rows given under its name."""
        size = _BYTES_A_CELL * sum(map(len, rows.values()))
        memory.require(size, "The result", "Ask for fewer rows or columns.")
        columns = each(lambda at: self.columns[at].take(rows[self.names[at]]), range(len(self.columns)))
        return Table(tuple(columns), self.source)

    def with_columns(self, ours: Mapping[str, Any]) -> Table:
        """Append our columns. An input column of the same name is kept as `old_NAME`."""
        taken = {str(column.header).strip() for column in self.columns} | set(ours)
        kept = []
        for column in self.columns:
            if (name := str(column.header).strip()) in ours:
                while name in taken:
                    name = f"old_{name}"
                taken.add(name)
                column = replace(column, header=name)
            kept.append(column)
        return Table((*kept, *Table.of(ours).columns), self.source)


def plain_name(name: str) -> str:
    """Return a column's name without the differences that people do not mean."""
    return " ".join(name.replace("_", " ").casefold().split())


def distinct_names(headers: Iterable[Any]) -> list[str]:
    """Return a name of its own for each header.

    >>> distinct_names([" Phone", "Phone", ""])
    ['Phone', 'Phone_2', 'column_3']
    """
    wanted = [str(header).strip() or f"column_{place}" for place, header in enumerate(headers, 1)]
    # Polars would take such a name for a pattern.
    wanted = [f"{name}_" if name[0] == "^" and name[-1] == "$" else name for name in wanted]
    taken, names = set(wanted), dict[str, None]()
    for name in wanted:
        chosen, number = name, 1
        while chosen in names or (number > 1 and chosen in taken):
            number += 1
            chosen = f"{name}_{number}"
        names[chosen] = None
    return list(names)
