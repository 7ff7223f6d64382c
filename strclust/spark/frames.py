"""Take a Spark frame in, and give one back."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

import polars as pl
lazy import pyarrow as pa
lazy from pyspark import TaskContext
lazy from pyspark.sql.pandas.types import from_arrow_type
lazy from pyspark.sql.types import StructField, StructType

from strclust.engine.listing import Layout, Output, by_place
from strclust.engine.shards import Frame
from strclust.spark.pieces import PIECES, RawTable
from strclust.spark.shards import PARCEL_ROWS, SparkShards
from strclust.spark.tasks import collected, in_tasks, stored
from strclust.tables import Column, Source, Table
from strclust.tables.body import check_cells
from strclust.tables.frames import to_polars


def _from_arrow(table: Any) -> list[pl.Series]:
    return [pl.Series(column) for column in table.columns]


def _no_rows(session: Any, schema: Any) -> Any:
    """Return an Arrow table with the types in which Spark hands over and takes these columns."""
    return session.createDataFrame([], schema).limit(0).toArrow()


def read_frame(frame: Any, name: str) -> RawTable:
    """Read a Spark frame once, in the order of its partitions."""
    headers, types = frame.columns, tuple(field.dataType for field in frame.schema)
    frame = frame.toDF(*map(str, range(len(headers))))

    empty = _no_rows(frame.sparkSession, frame.schema)

    def table_of(rows: Any) -> Table:
        # The driver and the executors may have different names for one time zone.
        return Table(
            tuple(map(Column, headers, _from_arrow(rows.cast(empty.schema)), strict=False)), Source(name)
        )

    layout = Layout(table_of(empty), spark_types=types)
    pieces = stored(in_tasks(frame, partial(_packed, table_of), PIECES, rows=False))
    return RawTable(layout, pieces, dict(sorted(collected(pieces.select("number", "size")))))


def _packed(table_of: Callable[[Any], Table], batches: Iterator[Any]) -> Iterator[tuple[int, int, bytes]]:
    # Not nested in its caller: Spark cannot send a nested function that names a lazy import.
    partition = cast(TaskContext, TaskContext.get()).partitionId()
    for at, run in enumerate(_runs(batches)):
        piece = by_place(check_cells(table_of(pa.Table.from_batches(run))))
        yield partition << 32 | at, len(piece), pickle.dumps(piece)


def _runs(batches: Iterator[Any]) -> Iterator[list[Any]]:
    run, rows = [], 0
    for batch in batches:
        run.append(batch)
        if (rows := rows + batch.num_rows) >= PARCEL_ROWS:
            yield run
            run, rows = [], 0
    if run:
        yield run


def to_frame(session: Any, output: Output) -> Any:
    """Return a result as a Spark frame. Columns keep the types that they came with."""
    rows, table_of = cast(SparkShards, output.rows), output.table_of

    def arrow(table: Table) -> Any:
        signed = to_polars(table).cast({pl.selectors.unsigned_integer(): pl.Int64})  # Spark has no others.
        return signed.to_arrow(compat_level=pl.CompatLevel.oldest())

    empty = rows.first_shard(lambda frame: table_of(frame.clear()))
    known = dict(enumerate(output.spark_types))
    schema = StructType(
        [
            StructField(str(place), known.get(place) or from_arrow_type(field.type))
            for place, field in enumerate(arrow(empty).schema)
        ]
    )
    wanted = _no_rows(session, schema).schema

    def batches(_: int, frame: Frame) -> Any:
        return arrow(table_of(frame)).rename_columns(wanted.names).cast(wanted).to_batches(PARCEL_ROWS)

    return rows.run(batches, schema).toDF(*(str(column.header) for column in empty.columns))
