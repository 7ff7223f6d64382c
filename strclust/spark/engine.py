"""The engine of a Spark session."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from strclust.engine.interface import Engine, Input
from strclust.engine.listing import Listing, Output, by_place
from strclust.engine.shards import Frame, by_share, starts_of
from strclust.errors import StrclustError
from strclust.spark import reading, writing
from strclust.spark.frames import to_frame
from strclust.spark.pieces import RawTable
from strclust.spark.shards import SparkGrid
from strclust.tables import Reading
from strclust.tables.atomic import AnyPath

MOST_ROWS = 2**31 - 1  # a pair of records is packed into 63 bits
SHARD_ROWS = 250_000  # more needs more memory a task; fewer makes more and smaller batches
FEWEST_ROWS = 5_000  # a core that would get less is not worth the batches that it adds


@dataclass(frozen=True)
class SparkEngine(Engine):
    session: Any

    def check_outputs(self, outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath | None]) -> None:
        writing.check_targets(outputs, inputs)

    def read(self, *inputs: Input) -> list[Listing]:
        tables: list[RawTable] = []
        for data, how, name, header in inputs:
            how = Reading.like(tables[0].layout.empty.source, header) if header else how
            tables.append(reading.read(self.session, data, how, name))
        if (total := sum(map(len, tables))) > MOST_ROWS:
            raise StrclustError(f"There are {total:,} rows, and the limit is {MOST_ROWS:,}. Split the list.")
        # One shard is matched by the driver, so only a short list may be one.
        busy = min(max(self._cores(), 2), total // FEWEST_ROWS)
        grid = SparkGrid(max(-(-total // SHARD_ROWS), busy, 1), self.session)
        return [_evened(grid, pieces) for pieces in tables]

    def write(self, output: Output, path: AnyPath | None) -> None:
        writing.write_output(self.session, output, path)

    def restore(self, output: Output) -> Any:
        return to_frame(self.session, output)

    def _cores(self) -> int:
        """Spark cuts a range into as many partitions as it can work on at once."""
        partitions = self.session.range(100_000).selectExpr("spark_partition_id() AS id")
        return int(partitions.agg({"id": "max"}).first()[0]) + 1


def _evened(grid: SparkGrid, pieces: RawTable) -> Listing:
    starts = dict(zip(pieces.sizes, starts_of(pieces.sizes.values()).tolist(), strict=True))
    home, row, unpack = by_share(len(pieces), grid.size), pl.int_range(pl.len()), pieces.unpack

    def numbered(number: int, piece: bytes) -> Frame:
        return unpack(number, piece).with_columns(row=row + starts[number])

    empty = by_place(pieces.layout.empty).with_columns(row=row)
    rows = grid.receive(pieces.frame.select("number", "piece"), numbered, empty, home)
    return Listing(pieces.layout, rows, len(pieces), home)
