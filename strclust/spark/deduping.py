"""`dedupe` on Spark: the whole job, and its result."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.jobs.content import key_columns
from strclust.jobs.results.summary import DOUBTFUL, describe_clusters, describe_columns
from strclust.matching import Settings
from strclust.spark import merging
from strclust.spark import review as reviewing
from strclust.spark.duplicates import Clusters, find_duplicates
from strclust.spark.frames import to_frame
from strclust.spark.listing import Layout, Listing, spread
from strclust.spark.previous import check_earlier, keep_ids
from strclust.spark.reading import read
from strclust.spark.session import OnExecutors, plain_errors, session_for
from strclust.spark.shards import Frame, Shards
from strclust.spark.writing import Output, check_targets
from strclust.tables import Reading, Source, Table
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import paths_of

OURS = (
    *("cluster_id", "cluster_size", "confidence", "household_id"),
    *("source_rows", "other_values", "source_keys", "last_cluster_id"),
)


class Duplicates(OnExecutors):
    """The clusters of a table's rows, on the executors.

    `table` and `changes` are Spark frames. `labels`, `confidence`, `sizes` and `households` are as on one
    machine, and bring one number for each row to the driver when they are first read.
    """

    def __init__(
        self,
        listing: Listing,
        found: Clusters,
        ours: Shards,
        rows: Shards,
        changes: Shards | None,
        notes: list[str],
    ) -> None:
        self._listing, self._ours, self._rows, self._changes = listing, ours, rows, changes
        self.columns = found.matcher.columns
        tally = ours.select(
            several=((pl.col("cluster_size") > 1) & (pl.col("first") == pl.col("row"))).sum(),
            doubtful=(pl.col("confidence") < DOUBTFUL).sum(),
        )
        several, doubtful = tally.collect().sum().row(0)
        counts = describe_clusters(listing.size, found.count, several, found.households, doubtful)
        self.summary = "\n".join([*describe_columns(self.columns), counts, *notes])

    @cached_property
    def table(self) -> Any:
        """The rows with our columns, or with `merge` one row a cluster, in order."""
        layout = self._listing.layout
        return to_frame(self._rows, partial(_with_ours, layout, 0), layout.spark_types)

    @cached_property
    def changes(self) -> Any:
        """The merges and splits since `previous`."""
        return self._changes and to_frame(self._changes, Table.of, ())

    def _column(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._ours.gather(lambda rows: rows[name].to_numpy()))

    labels = cached_property(lambda self: self._column("cluster_id"))
    confidence = cached_property(lambda self: self._column("confidence"))
    sizes = cached_property(lambda self: self._column("cluster_size"))

    @cached_property
    def households(self) -> NDArray[np.int64] | None:
        asked = self._ours.first_shard(lambda rows: "household_id" in rows)
        return self._column("household_id") if asked else None

    def write(self, path: AnyPath | None = None) -> None:
        """Write the file, or the folder of parts, that the command would."""
        layout = self._listing.layout
        check_targets([path], layout.paths)
        Output(self._rows, partial(_with_ours, layout, 1)).write(path)

    def __repr__(self) -> str:
        return f"{self._listing.describe()}\n{self.summary}"


def _with_ours(layout: Layout, first_row: int, rows: Frame) -> Table:
    rows = rows.rename({merging.SOURCE_ROWS[first_row]: "source_rows"}, strict=False)
    return layout.table(rows).with_columns({name: rows[name] for name in OURS if name in rows})


def _spelled_like(source: Source, frame: Frame) -> Table:
    return Table.of(frame, source)


class Steps(NamedTuple):
    """The options of `strclust.dedupe` that add a step to the job."""

    merge: bool
    prefer: str | None
    review: AnyPath | None
    ask: bool
    previous: Any
    id: str | None
    changes: AnyPath | None


def dedupe(
    table: Any, spark: Any, reading: Reading, choose: Callable[[Sequence[Table]], Settings], steps: Steps
) -> Duplicates:
    """Do the job of `strclust.dedupe`. `choose` turns the user's options into settings for these columns."""
    merge, prefer, review, ask, previous, id, changes = steps
    check_targets([changes], [*paths_of(table), *paths_of(previous)])
    session = session_for(spark, table)
    with plain_errors():
        pieces = [read(session, table, reading)]
        columns = pieces[0].layout.empty
        settings, id = choose([columns]), None if id is None else columns.find(id)
        if previous is not None:
            previous = previous.table if isinstance(previous, Duplicates) else previous
            pieces.append(
                read(session, previous, Reading.like(columns.source, "cluster_id"), "the previous result")
            )
        listing, *earlier = spread(session, *pieces)
        if earlier:
            check_earlier(earlier[0], listing, id)
        if prefer is not None:
            merging.check_preference(listing, prefer)
        marks = None if review is None else reviewing.read_marks(review, listing)

        found = find_duplicates(listing, settings, marks)

        ours, moved, notes = found.rows, None, []
        compared = key_columns(found.matcher.columns)
        if earlier:
            kept = keep_ids(earlier[0], listing, ours, compared, id)
            ours, moved, notes = kept.rows, kept.changes, [kept.note]
        rows = listing.rows.map(lambda cells, own: cells.hstack(own.drop("row")), ours)
        if merge:
            merged = merging.merge(listing, rows, found.count, found.matcher.schema, settings, prefer)
            rows, notes = merged.rows, [*notes, merged.note]
        if review is not None and ask:
            notes += reviewing.ask(
                review, [listing], reviewing.duplicate_doubts(found, listing), [compared] * 2
            )
        if changes is not None and moved is not None:
            Output(moved, partial(_spelled_like, columns.source)).write(changes)
        result = Duplicates(listing, found, ours, rows, moved, notes)
        rows.grid.release(rows, ours, moved or ours)
        return result
