"""A table cut into shards, each a polars frame that one task works on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import mix

Frame = pl.DataFrame
type Home = Callable[[NDArray[Any]], NDArray[Any]]  # the shard that each key belongs to

FAN_IN = 16  # shards whose summaries one task combines
_MARK = " shard "  # a column of ours; none of the user's has a padded name


@dataclass(frozen=True, eq=False)
class Grid(ABC):
    """The shards into which all the tables of one job are cut."""

    size: int

    @property
    def by_hash(self) -> Home:
        """A home that spreads any integers evenly."""
        size = self.size
        return lambda keys: evenly(mix(keys.astype(np.uint64), 7), size)

    @abstractmethod
    def scatter(self, frame: Frame, key: str, home: Home) -> Shards:
        """Spread a frame that this process holds over the homes of its keys."""


@dataclass(frozen=True, eq=False)
class Shards(ABC):
    """An engine provides the first four methods. Functions given to them may hold small things only."""

    grid: Grid

    @abstractmethod
    def map_numbered(self, work: Callable[..., Frame], *others: Shards) -> Shards:
        """Apply `work` to each shard's number, the shard, and the same shard of the `others`."""

    @abstractmethod
    def send(self, key: str, home: Home | None = None) -> Shards:
        """Move each row to the home of its `key`. Rows arrive in the order of the shards that they left."""

    @abstractmethod
    def keep(self) -> Shards:
        """Work the table out once, for one that will be read several times."""

    @abstractmethod
    def gather_numbered[Value](self, work: Callable[..., Value], *others: Shards) -> list[Value]:
        """Return one small value for each shard. `work` is called as by `map_numbered`."""

    def map(self, work: Callable[..., Frame], *others: Shards) -> Shards:
        """Apply `work` to each shard, together with the same shard of the `others`."""
        return self.map_numbered(lambda _, *frames: work(*frames), *others)

    def gather[Value](self, work: Callable[..., Value], *others: Shards) -> list[Value]:
        """Return one small value for each shard. `work` is called as by `map`."""
        return self.gather_numbered(lambda _, *frames: work(*frames), *others)

    def select(self, *columns: Any, **named: Any) -> Shards:
        return self.map(lambda frame: frame.select(*columns, **named))

    def with_columns(self, **named: Any) -> Shards:
        return self.map(lambda frame: frame.with_columns(**named))

    def filter(self, condition: pl.Expr) -> Shards:
        return self.map(lambda frame: frame.filter(condition))

    def stack(self, *others: Shards) -> Shards:
        return self.map(lambda *frames: pl.concat(frames), *others)

    def together(self) -> Shards:
        """Move all the rows of a table of bounded size to the first shard."""
        numbered = self.map(lambda frame: frame.with_row_index(_MARK))
        return numbered.send(_MARK, np.zeros_like).select(pl.exclude(_MARK))

    def first_shard[Value](self, work: Callable[..., Value], *others: Shards) -> Value:
        """Return `work` of the first shard, where `together` puts a table, and of the `others`' first."""
        found: list[list[Value]] = self.gather_numbered(lambda at, *got: [] if at else [work(*got)], *others)
        return found[0][0]

    def count(self) -> int:
        return sum(self.gather(len))

    def total(self, *counts: pl.Expr) -> tuple[int, ...]:
        """Return the sum over the whole table of each of these columns."""
        sums = self.select([count.sum().cast(pl.Int64).alias(str(at)) for at, count in enumerate(counts)])
        return sums.collect().sum().row(0)

    def collect(self) -> Frame:
        """Return all the rows of a table of bounded size."""
        frames: list[Frame] = self.gather(lambda frame: frame)
        return pl.concat(frames)

    def column(self, name: str) -> NDArray[Any]:
        """Return one column of numbers, whole."""
        return self.select(name).collect()[name].to_numpy(writable=True)

    def reduce(self, shrink: Callable[[Frame], Frame]) -> Frame:
        """Return `shrink` of the whole table, by shrinking ever fewer parts of it."""
        table, holders = self.map(shrink), self.grid.size
        while holders > 1:
            labelled = table.map_numbered(
                lambda at, frame: frame.with_columns(pl.lit(at // FAN_IN).alias(_MARK))
            )
            table = labelled.send(_MARK, lambda shards: shards).select(pl.exclude(_MARK)).map(shrink)
            holders = -(-holders // FAN_IN)
        return table.collect()


def dealt(frame: Frame, key: str, home: Home) -> Iterator[tuple[int, Frame]]:
    """Yield each shard that is the home of some of the rows, with those rows in their order."""
    homes = home(frame[key].to_numpy())
    sizes = np.bincount(homes.astype(np.int64))
    narrow = homes.astype(np.min_scalar_type(len(sizes)))  # for which NumPy's stable sort is a radix sort
    frame, starts = frame.rechunk()[np.argsort(narrow, kind="stable")], starts_of(sizes)
    for shard in np.flatnonzero(sizes).tolist():
        yield shard, frame.slice(starts[shard], sizes[shard])


def evenly(hashes: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """Return a shard for each hash, rising with the hash."""
    return (hashes >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


def by_range(starts: NDArray[np.int64]) -> Home:
    """Return the home of numbers, if shard i holds those from `starts[i]` on."""
    return lambda numbers: np.searchsorted(starts[1:], numbers, side="right")


def by_share(count: int, shards: int) -> Home:
    """Return the home of the numbers below `count`, if each shard holds an equal run of them."""
    return lambda numbers: numbers * shards // max(count, 1)


def starts_of(sizes: Iterable[int]) -> NDArray[np.int64]:
    """Return where runs of these sizes start."""
    return np.cumsum([0, *sizes])[:-1]
