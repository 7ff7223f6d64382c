"""Take a Spark frame in, and give one back."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from strclust.spark.listing import Layout, Pieces, by_place
from strclust.spark.shards import SHARD_ROWS, Frame, Shards
from strclust.tables import Column, Source, Table
from strclust.tables.body import check_cells
from strclust.tables.frames import to_polars

BATCH_ROWS = 10_000  # handed to the JVM at a time, which holds them in memory


def _from_arrow(table: Any) -> list[pl.Series]:
    return [pl.Series(column) for column in table.columns]


def _no_rows(session: Any, schema: Any) -> Any:
    """Return an Arrow table with the types in which Spark hands over and takes these columns."""
    return session.createDataFrame([], schema).limit(0).toArrow()


def read_frame(frame: Any, name: str) -> Pieces:
    """Read a Spark frame once, in the order of its partitions."""
    import pyarrow as pa

    headers, types = frame.columns, tuple(field.dataType for field in frame.schema)
    frame = frame.toDF(*map(str, range(len(headers))))

    def table_of(batches: Any) -> Table:
        return Table(tuple(map(Column, headers, _from_arrow(batches), strict=False)), Source(name))

    def packed(batches: Iterator[Any]) -> Iterator[Any]:
        for run in _runs(batches):
            piece = by_place(check_cells(table_of(pa.Table.from_batches(run))))
            yield pa.record_batch({"piece": [pickle.dumps(piece)]})

    def numbered(partition: int, rows: Iterator[Any]) -> Iterator[tuple[int, Frame]]:
        return ((partition << 32 | at, pickle.loads(row[0])) for at, row in enumerate(rows))

    layout = Layout(table_of(_no_rows(frame.sparkSession, frame.schema)), types)
    return Pieces.read(layout, frame.mapInArrow(packed, "piece binary").rdd.mapPartitionsWithIndex(numbered))


def _runs(batches: Iterator[Any]) -> Iterator[list[Any]]:
    run, rows = [], 0
    for batch in batches:
        run.append(batch)
        if (rows := rows + batch.num_rows) >= SHARD_ROWS // 5:
            yield run
            run, rows = [], 0
    if run:
        yield run


def to_frame(rows: Shards, table_of: Callable[[Frame], Table], types: Sequence[Any]) -> Any:
    """Return the tables that the shards make as a Spark frame. Columns keep their known `types`."""
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StructField, StructType

    def arrow(table: Table) -> Any:
        signed = to_polars(table).cast({pl.selectors.unsigned_integer(): pl.Int64})  # Spark has no others.
        return signed.to_arrow(compat_level=pl.CompatLevel.oldest())

    empty = rows.first_shard(lambda frame: table_of(frame.clear()))
    known = dict(enumerate(types))
    schema = StructType(
        [
            StructField(str(place), known.get(place) or from_arrow_type(field.type))
            for place, field in enumerate(arrow(empty).schema)
        ]
    )
    wanted = _no_rows(rows.grid.session, schema).schema

    def packed(_: int, frame: Frame) -> Iterator[tuple[bytes]]:
        table = arrow(table_of(frame)).rename_columns(wanted.names).cast(wanted)
        for start in range(0, len(table), BATCH_ROWS):  # A slice would be pickled with the whole table.
            yield (pickle.dumps(table.take(np.arange(start, min(start + BATCH_ROWS, len(table))))),)

    def unpacked(batches: Iterator[Any]) -> Iterator[Any]:
        for batch in batches:
            for piece in batch.column(0):
                yield from pickle.loads(piece.as_py()).to_batches()

    pieces = rows.grid.session.createDataFrame(rows.run(packed), "piece binary")
    return pieces.mapInArrow(unpacked, schema).toDF(*(str(column.header) for column in empty.columns))
