"""The engine of one machine. A table is one shard, which no step has to move."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from strclust.engine.interface import Engine, Input
from strclust.engine.listing import Layout, Listing, Output, by_place
from strclust.engine.shards import Frame, Grid, Home, Shards, by_share, dealt
from strclust.tables import Reading, Table, check_outputs, load, restore, write
from strclust.tables.atomic import AnyPath


class LocalGrid(Grid):
    def scatter(self, frame: Frame, key: str, home: Home) -> Shards:
        return LocalShards(self, [frame]).send(key, home)


@dataclass(frozen=True, eq=False)
class LocalShards(Shards):
    frames: Sequence[Frame]

    def map_numbered(self, work: Callable[..., Frame], *others: Shards) -> Shards:
        return replace(self, frames=self.gather_numbered(work, *others))

    def send(self, key: str, home: Home | None = None) -> Shards:
        if self.grid.size == 1:
            return self
        arrived = [[self.frames[0].clear()] for _ in range(self.grid.size)]
        for frame in self.frames:
            for shard, rows in dealt(frame, key, home or self.grid.by_hash):
                arrived[shard].append(rows)
        return replace(self, frames=[pl.concat(frames, rechunk=True) for frames in arrived])

    def keep(self) -> Shards:
        return self

    def gather_numbered[Value](self, work: Callable[..., Value], *others: Shards) -> list[Value]:
        tables = [table.frames for table in (self, *others) if isinstance(table, LocalShards)]
        return [work(at, *frames) for at, frames in enumerate(zip(*tables, strict=True))]


@dataclass(frozen=True)
class LocalEngine(Engine):
    shards: int = 1  # more take a job the way that it goes on a cluster, to test that without one

    def check_outputs(self, outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None]) -> None:
        check_outputs(list(outputs), list(inputs))

    def read(self, *inputs: Input) -> list[Listing]:
        grid, tables = LocalGrid(self.shards), list[Table]()
        for data, reading, name, header in inputs:
            tables.append(load(data, Reading.like(tables[0].source, header) if header else reading, name))
        return [_listing(grid, table) for table in tables]

    def write(self, output: Output, path: AnyPath | None) -> None:
        write(output.table_of(output.rows.collect()), path)

    def restore(self, output: Output) -> Any:
        return restore(output.table_of(output.rows.collect()), output.same_rows)


def _listing(grid: Grid, table: Table) -> Listing:
    rows = pl.DataFrame([*by_place(table), pl.int_range(len(table), eager=True).alias("row")])
    layout = Layout(table.emptied(), tuple(table.source.paths), whole=table)
    home = by_share(len(table), grid.size)
    return Listing(layout, grid.scatter(rows, "row", home), len(table), home)
