"""A table cut into shards, each a polars frame that one task works on.

Spark moves whole Arrow batches, never single rows, and consecutive steps on a shard run in one task.
"""

import gc
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import mix
from strclust.runtime.threads import limited_to

Frame = pl.DataFrame
Home = Callable[[NDArray[Any]], NDArray[Any]]  # the shard that each key belongs to
Parcel = tuple[int, tuple[int, int, bytes]]  # (shard, (table, sender, rows))
Inbox = Mapping[int, Frame]
Value = TypeVar("Value")

SHARD_ROWS = 250_000  # more needs more memory a task; fewer makes more and smaller batches
FEWEST_ROWS = 5_000  # a core that would get less is not worth the batches that it adds
FAN_IN = 16  # shards whose summaries one task combines

_tables = count()


@dataclass(frozen=True, eq=False)
class Grid:
    """The shards into which all the tables of one job are cut."""

    session: Any
    size: int
    kept: list[Any] = field(default_factory=list)

    @classmethod
    def for_rows(cls, session: Any, rows: int) -> Grid:
        cores = min(session.sparkContext.defaultParallelism, rows // FEWEST_ROWS)
        return cls(session, max(-(-rows // SHARD_ROWS), cores, 1))

    @property
    def by_hash(self) -> Home:
        """A home that spreads any integers evenly."""
        size = self.size
        return lambda keys: evenly(mix(keys.astype(np.uint64), 7), size)

    def receive(self, frames: Any, empty: Frame, key: str, home: Home) -> Shards:
        """Send the rows of an RDD of numbered frames to the homes of their keys."""
        table, size = next(_tables), self.size
        parcels = frames.flatMap(
            lambda item: _parcels(table, item[0], item[1], home(item[1][key].to_numpy()))
        )
        return Shards(self, {table: parcels.partitionBy(size)}, lambda _, inbox: inbox.get(table, empty))

    def scatter(self, frame: Frame, key: str, home: Home) -> Shards:
        """Spread a small frame that the driver holds."""
        return self.receive(self.session.sparkContext.parallelize([(0, frame)], 1), frame.clear(), key, home)

    def release(self, *still_needed: Shards) -> None:
        """Free the disk that the job's other tables took."""
        needed = {source.id() for table in still_needed for source in table.sources.values()}
        for stored in self.kept:
            if stored.id() not in needed:
                stored.unpersist()


@dataclass(frozen=True, eq=False)
class Shards:
    """A table that is worked out on demand. Functions given to it may hold small things only."""

    grid: Grid
    sources: Mapping[int, Any]  # the RDDs of parcels that it is made from
    make: Callable[[int, Inbox], Frame]

    def map(self, work: Callable[..., Frame], *others: Shards) -> Shards:
        """Apply `work` to each shard, together with the same shard of the `others`."""
        return self.map_numbered(lambda _, *frames: work(*frames), *others)

    def map_numbered(self, work: Callable[..., Frame], *others: Shards) -> Shards:
        """Like `map`, with the shard's number as the first argument."""
        makers = [table.make for table in (self, *others)]
        sources = {key: rdd for table in (self, *others) for key, rdd in table.sources.items()}
        return Shards(self.grid, sources, lambda at, inbox: work(at, *(make(at, inbox) for make in makers)))

    def select(self, *columns: Any, **named: Any) -> Shards:
        return self.map(lambda frame: frame.select(*columns, **named))

    def with_columns(self, **named: Any) -> Shards:
        return self.map(lambda frame: frame.with_columns(**named))

    def filter(self, condition: pl.Expr) -> Shards:
        return self.map(lambda frame: frame.filter(condition))

    def stack(self, *others: Shards) -> Shards:
        return self.map(lambda *frames: pl.concat(frames), *others)

    def send(self, key: str, home: Home | None = None) -> Shards:
        """Move each row to the home of its `key`. Rows arrive in the order of the shards that they left."""
        table, home = next(_tables), home or self.grid.by_hash

        def post(shard: int, frame: Frame) -> Iterator[Parcel]:
            yield shard, (table, -1, _packed(frame.clear()))  # Every shard learns the columns.
            yield from _parcels(table, shard, frame, home(frame[key].to_numpy()))

        return Shards(self.grid, {table: self.run(post).partitionBy(self.grid.size)}, _opener(table))

    def together(self) -> Shards:
        """Move all the rows of a table of bounded size to the first shard."""
        numbered = self.map(lambda frame: frame.with_row_index("_"))
        return numbered.send("_", np.zeros_like).select(pl.exclude("_"))

    def keep(self) -> Shards:
        """Work the table out once, and keep it on the executors' disks."""
        from pyspark import StorageLevel

        table = next(_tables)
        stored = self.run(lambda shard, frame: [(shard, (table, shard, _packed(frame)))], in_place=True)
        self.grid.kept.append(stored.persist(StorageLevel.DISK_ONLY))
        return Shards(self.grid, {table: stored}, _opener(table))

    def run(self, emit: Callable[[int, Frame], Iterable[Any]], in_place: bool = False) -> Any:
        """Return an RDD of what `emit` yields for each shard."""
        make = self.make

        def task(shard: int, arrived: Iterable[Parcel]) -> Iterator[Any]:
            with limited_to(1):
                yield from emit(shard, make(shard, _unpacked(arrived)))

        return _side_by_side([self]).mapPartitionsWithIndex(task, preservesPartitioning=in_place)

    def gather(self, work: Callable[[Frame], Value]) -> list[Value]:
        """Return one small value for each shard."""
        return list(self.run(lambda _, frame: [work(frame)]).collect())

    def first_shard(self, work: Callable[..., Value], *others: Shards) -> Value:
        """Return `work` of the first shard, where `together` puts a table, and of the `others`' first."""
        makers = [table.make for table in (self, *others)]
        parcels = _side_by_side([self, *others])

        def task(arrived: Iterable[Parcel]) -> list[Value]:
            inbox = _unpacked(arrived)
            with limited_to(1):
                return [work(*(make(0, inbox) for make in makers))]

        found: Value = parcels.context.runJob(parcels, task, [0])[0]
        return found

    def count(self) -> int:
        return sum(self.gather(len))

    def collect(self) -> Frame:
        """Return all the rows of a table of bounded size."""
        return pl.concat(self.gather(lambda frame: frame))

    def reduce(self, shrink: Callable[[Frame], Frame]) -> Frame:
        """Return `shrink` of the whole table, by shrinking ever fewer parts of it."""
        table, holders = self.map(shrink), self.grid.size
        while holders > 1:
            labelled = table.map_numbered(lambda at, frame: frame.with_columns(_=pl.lit(at // FAN_IN)))
            table = labelled.send("_", lambda shards: shards).select(pl.exclude("_")).map(shrink)
            holders = -(-holders // FAN_IN)
        return table.collect()


def evenly(hashes: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """Return a shard for each hash, rising with the hash."""
    return (hashes >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


def by_range(starts: NDArray[np.int64]) -> Home:
    """Return the home of numbers, if shard i holds those from `starts[i]` on."""
    return lambda numbers: np.searchsorted(starts[1:], numbers, side="right")


def starts_of(sizes: Iterable[int]) -> NDArray[np.int64]:
    """Return where runs of these sizes start."""
    return np.cumsum([0, *sizes])[:-1]


def _side_by_side(tables: list[Shards]) -> Any:
    """Return an RDD of all the parcels that the tables are made from. Being cut alike, none has to move."""
    parcels, *others = {key: rdd for table in tables for key, rdd in table.sources.items()}.values()
    for other in others:
        parcels = parcels.union(other)
    assert parcels.getNumPartitions() == tables[0].grid.size
    return parcels


def _opener(table: int) -> Callable[[int, Inbox], Frame]:
    return lambda _, inbox: inbox[table]


def _parcels(table: int, sender: int, frame: Frame, homes: NDArray[Any]) -> Iterator[Parcel]:
    sizes = np.bincount(homes.astype(np.int64))
    narrow = homes.astype(np.min_scalar_type(len(sizes)))  # for which NumPy's stable sort is a radix sort
    order, starts = np.argsort(narrow, kind="stable"), starts_of(sizes)
    frame = frame.rechunk()[order]
    for shard in np.flatnonzero(sizes).tolist():
        yield shard, (table, sender, _packed(frame.slice(starts[shard], sizes[shard])))


def _packed(frame: Frame) -> bytes:
    # In the oldest form, a slice of text holds only its own letters.
    frame.write_ipc_stream(file := io.BytesIO(), compat_level=pl.CompatLevel.oldest())
    return file.getvalue()


@cache
def _settle_in() -> None:
    """Spark collects garbage after each task, and sifting the libraries takes longer than a small one."""
    gc.freeze()


def _unpacked(arrived: Iterable[Parcel]) -> Inbox:
    _settle_in()
    tables = defaultdict(list)
    for _, (table, _sender, rows) in sorted(arrived, key=lambda parcel: parcel[1][:2]):
        tables[table].append(pl.read_ipc_stream(rows))
    return {table: pl.concat(frames, rechunk=True) for table, frames in tables.items()}
