"""What every job starts with: an engine, the tables that it read, and what the user asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from strclust.engine.interface import Engine, Input
from strclust.engine.listing import Listing
from strclust.engine.local import LocalEngine
from strclust.errors import StrclustError
from strclust.matching import Marks, Settings
from strclust.runtime import progress
from strclust.tables import check_outputs
from strclust.tables.atomic import AnyPath
from strclust.tables.frames import is_spark_frame
from strclust.tables.loading import paths_of
lazy from strclust.spark.engine import SparkEngine
lazy from strclust.spark.session import session_for


@dataclass(frozen=True, eq=False)
class Job:
    engine: Engine
    listings: tuple[Listing, ...]
    settings: Settings
    marks: Marks | None = None
    review: AnyPath | None = None
    index: AnyPath | None = None

    def check_outputs(self, *outputs: AnyPath | None) -> None:
        """Refuse outputs that cannot be written, or would overwrite an input or the review file."""
        inputs = [path for listing in self.listings for path in listing.layout.paths]
        self.engine.check_outputs(outputs, [*inputs, self.review, self.index])


def engine_for(spark: Any, tables: Sequence[Any], report: AnyPath | None = None) -> Engine:
    """Return Spark's engine if it was asked for or one of the `tables` is its frame, else this machine's."""
    if isinstance(spark, Engine):
        return spark
    if spark is None and not any(map(is_spark_frame, tables)):
        return LocalEngine()
    if report is not None:
        raise StrclustError("--report is not made on Spark. Leave it out, or run a sample on one machine.")
    return SparkEngine(session_for(spark, *tables))


def read(engine: Engine, inputs: Sequence[Input], review: AnyPath | None = None) -> list[Listing]:
    """Read the tables, and say how. A `review` file that will be written must be none of them."""
    check_outputs([review], [path for table in inputs for path in paths_of(table.data)])
    with progress.task("Reading"):
        listings = engine.read(*inputs)
    for table, listing in zip(inputs, listings, strict=True):
        if not table.like_first:
            progress.note(listing.describe())
    return listings
