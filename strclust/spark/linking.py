"""`link` on Spark: the whole job, and its result."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.jobs.content import key_columns
from strclust.jobs.results.links import pair_table
from strclust.jobs.results.summary import DOUBTFUL, describe_columns, describe_links
from strclust.matching import Settings
from strclust.spark import review as reviewing
from strclust.spark.exchange import attach
from strclust.spark.frames import to_frame
from strclust.spark.links import LINKED, Matches, find_links
from strclust.spark.listing import Layout, Listing, spread
from strclust.spark.reading import read
from strclust.spark.session import OnExecutors, plain_errors, session_for
from strclust.spark.shards import Frame, Shards
from strclust.spark.writing import Output, check_targets
from strclust.tables import Reading, Table
from strclust.tables.atomic import AnyPath


class Links(OnExecutors):
    """The matched pairs of two tables' rows, on the executors.

    `table` is a Spark frame. `pairs`, `confidence`, `unmatched_left` and `unmatched_right` are as on one
    machine, and are brought to the driver when they are first read.
    """

    def __init__(
        self, left: Listing, right: Listing, found: Matches, inferred: bool, notes: list[str]
    ) -> None:
        self._listings, self._layouts = (left, right), (left.layout, right.layout)
        self._linked = linked = found.linked.with_columns(confidence=pl.col("confidence").round(3))
        self.how, stacking = found.how, found.stacking
        self.left_columns, self.right_columns = stacking.left_columns, stacking.right_columns
        taken = linked.select(row="left_row"), linked.select(row="right_row").send("row", right.home)
        self._unmatched = [
            listing.rows.map(partial(Frame.join, on="row", how="anti", maintain_order="left"), rows)
            for listing, rows in zip(self._listings, taken, strict=True)
        ]
        tally = linked.map(_tally, *self._unmatched).collect().sum().row(0)
        self.summary = "\n".join(
            [
                *describe_columns(self.left_columns, "Left columns"),
                *describe_columns(self.right_columns, "Right columns"),
                describe_links(self.how, inferred, *tally),
                *notes,
            ]
        )

    @cached_property
    def _rows(self) -> Shards:
        left, right = (
            listing.rows.select(pl.all().name.prefix(f"{side}_"))
            for side, listing in zip(("left", "right"), self._listings, strict=True)
        )
        rows = self._linked.map(partial(Frame.join, on="left_row", maintain_order="left"), left)
        return attach(rows, right, "right_row", self._listings[1].home)

    @cached_property
    def table(self) -> Any:
        """One row a pair, with both rows' cells."""
        types = [
            kind
            for layout in self._layouts
            for kind in layout.spark_types or [None] * len(layout.empty.columns)
        ]
        return to_frame(self._rows, partial(_paired, self._layouts, 0), [None] * len(LINKED) + types)

    @cached_property
    def pairs(self) -> NDArray[np.int64]:
        return self._linked.select("left_row", "right_row").collect().to_numpy()

    confidence = cached_property(lambda self: _collected(self._linked, "confidence"))
    unmatched_left = cached_property(lambda self: _collected(self._unmatched[0], "row"))
    unmatched_right = cached_property(lambda self: _collected(self._unmatched[1], "row"))

    def write(
        self,
        path: AnyPath | None = None,
        unmatched_left: AnyPath | None = None,
        unmatched_right: AnyPath | None = None,
    ) -> None:
        """Write the files that the command would: the pairs, and either side's rows that have no partner."""
        check_targets(
            [path, unmatched_left, unmatched_right], [p for side in self._layouts for p in side.paths]
        )
        for rows, layout, target in zip(
            self._unmatched, self._layouts, (unmatched_left, unmatched_right), strict=True
        ):
            if target is not None:
                Output(rows, layout.table).write(target)
        Output(self._rows, partial(_paired, self._layouts, 1)).write(path)

    def __repr__(self) -> str:
        return "\n".join([*(listing.describe() for listing in self._listings), self.summary])


def _collected(rows: Shards, name: str) -> NDArray[Any]:
    return rows.select(name).collect()[name].to_numpy()


def _tally(linked: Frame, *unmatched: Frame) -> Frame:
    return pl.DataFrame(
        [[len(linked), *map(len, unmatched), (linked["confidence"] < DOUBTFUL).sum()]], orient="row"
    )


def _paired(layouts: tuple[Layout, Layout], first_row: int, rows: Frame) -> Table:
    tables = layouts[0].table(rows, "left_"), layouts[1].table(rows, "right_")
    return pair_table(
        tables, rows["left_row", "right_row"].to_numpy() + first_row, rows["confidence"].to_numpy()
    )


def link(
    left: Any,
    right: Any,
    spark: Any,
    reading: Reading,
    choose: Callable[[Sequence[Table]], Settings],
    *,
    review: AnyPath | None,
    ask: bool,
) -> Links:
    """Do the job of `strclust.link`. `choose` turns the user's options into settings for these columns."""
    session = session_for(spark, left, right)
    with plain_errors():
        pieces = (
            read(session, left, reading, "the left table"),
            read(session, right, reading, "the right table"),
        )
        settings = choose([side.layout.empty for side in pieces])
        listings = spread(session, *pieces)
        marks = None if review is None else reviewing.read_marks(review, *listings)

        found = find_links(listings[0], listings[1], settings, marks)

        notes = []
        if review is not None and ask:
            sides = found.stacking.left_columns, found.stacking.right_columns
            compared = [key_columns(side) for side in sides]
            notes = reviewing.ask(review, listings, reviewing.link_doubts(found, listings[0]), compared)
        result = Links(listings[0], listings[1], found, settings.how is None, notes)
        found.linked.grid.release(found.linked, *(listing.rows for listing in listings))
        return result
