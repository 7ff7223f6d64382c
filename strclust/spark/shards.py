"""Shards on Spark. It moves parcels of whole Arrow batches, and consecutive steps run in one task."""

import io
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import count
from typing import Any

import polars as pl

from strclust.engine.shards import Frame, Grid, Home, Shards, dealt
from strclust.spark.tasks import collected, from_rows, in_tasks, stored

type Parcel = tuple[int, int, int, bytes]
type Inbox = Mapping[int, Frame]

PARCELS = "shard int, table long, turn long, rows binary"
PARCEL_ROWS = 25_000  # the JVM holds a parcel in memory whole

_tables = count()


@dataclass(frozen=True, eq=False)
class SparkGrid(Grid):
    session: Any

    def scatter(self, frame: Frame, key: str, home: Home) -> Shards:
        table = next(_tables)
        parcels = [*self._blanks(table, frame), *posted(table, 0, dealt(frame, key, home))]
        return self._opened(table, from_rows(self.session, parcels, PARCELS))

    def receive(self, pieces: Any, unpack: Callable[..., Frame], empty: Frame, home: Home) -> Shards:
        """Send each `row` of some frames to its home. `unpack` makes one of a number and what follows it."""
        table = next(_tables)

        def post(rows: Iterator[tuple[Any, ...]]) -> Iterator[Parcel]:
            for number, *rest in rows:
                frame = unpack(number, *rest)
                yield from posted(table, frame["row"][0] if len(frame) else 0, dealt(frame, "row", home))

        blanks = from_rows(self.session, self._blanks(table, empty), PARCELS)
        return self._opened(table, stored(in_tasks(pieces, post, PARCELS).union(blanks)))

    def _blanks(self, table: int, frame: Frame) -> list[Parcel]:
        """Every shard learns the columns, whether or not it gets rows."""
        return list(posted(table, 0, [(shard, frame.clear()) for shard in range(self.size)]))

    def _opened(self, table: int, parcels: Any) -> Shards:
        return SparkShards(self, {table: parcels}, lambda _, inbox: inbox[table])


@dataclass(frozen=True, eq=False)
class SparkShards(Shards):
    """A table that is worked out on demand."""

    grid: SparkGrid
    sources: Mapping[int, Any]  # the Spark frames of parcels that it is made from
    make: Callable[[int, Inbox], Any]

    def map_numbered(self, work: Callable[..., Any], *others: Shards) -> SparkShards:
        tables = [table for table in (self, *others) if isinstance(table, SparkShards)]
        makers = [table.make for table in tables]
        sources = {key: parcels for table in tables for key, parcels in table.sources.items()}
        return SparkShards(self.grid, sources, lambda at, got: work(at, *(make(at, got) for make in makers)))

    def send(self, key: str, home: Home | None = None) -> Shards:
        homes = home or self.grid.by_hash
        return self._post(lambda at, frame: [(at, frame.clear()), *dealt(frame, key, homes)])

    def keep(self) -> Shards:
        return self._post(lambda at, frame: [(at, frame)])

    def gather_numbered[Value](self, work: Callable[..., Value], *others: Shards) -> list[Value]:
        values = self.map_numbered(work, *others).run(
            lambda at, value: [(at, pickle.dumps(value))], "shard int, value binary"
        )
        return [pickle.loads(value) for _, value in sorted(collected(values))]

    def run(self, emit: Callable[[int, Any], Iterable[Any]], schema: Any) -> Any:
        """Return a Spark frame of what `emit` yields for each shard: rows, or Arrow batches."""
        make = self.make

        def task(parcels: Iterator[Parcel]) -> Iterator[Any]:
            if arrived := sorted(parcels, key=lambda parcel: parcel[:3]):
                shard, inbox = arrived[0][0], _unpacked(arrived)
                del arrived
                yield from emit(shard, make(shard, inbox))

        parcels = reduce(lambda some, more: some.union(more), self.sources.values())
        return in_tasks(parcels.repartitionById(self.grid.size, "shard"), task, schema)

    def _post(self, address: Callable[[int, Frame], Iterable[tuple[int, Frame]]]) -> Shards:
        table = next(_tables)
        parcels = self.run(lambda at, frame: posted(table, at, address(at, frame)), PARCELS)
        return self.grid._opened(table, stored(parcels))


def posted(table: int, sender: int, addressed: Iterable[tuple[int, Frame]]) -> Iterator[Parcel]:
    """Pack frames for their shards, which will open them in the order of their senders."""
    turns = count(sender << 24)
    for shard, frame in addressed:
        for start in range(0, len(frame) or 1, PARCEL_ROWS):
            # In the oldest form, a slice of text holds only its own letters.
            rows, file = frame.slice(start, PARCEL_ROWS), io.BytesIO()
            rows.write_ipc_stream(file, compat_level=pl.CompatLevel.oldest())
            yield shard, table, next(turns), file.getvalue()


def _unpacked(arrived: Iterable[Parcel]) -> Inbox:
    tables = defaultdict(list)
    for _, table, _, rows in arrived:
        tables[table].append(pl.read_ipc_stream(rows))
    return {table: pl.concat(frames, rechunk=True) for table, frames in tables.items()}
