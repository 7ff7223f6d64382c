"""Make one best row of each cluster. Each shard merges a run of whole clusters."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.jobs.content import Ints, key_columns
from strclust.jobs.results.listing import source_rows
from strclust.jobs.results.summary import describe_merge
from strclust.jobs.survivorship import merging
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.preferring import preference
from strclust.jobs.survivorship.units import find_units
from strclust.matching import Settings
from strclust.tables import Table

# `source_rows` counts from 1 in a file, and from 0 in a frame.
SOURCE_ROWS = ("source_rows from 0", "source_rows from 1")


@dataclass(frozen=True, eq=False)
class MergedRows:
    rows: Shards
    note: str


def check_preference(listing: Listing, prefer: str) -> None:
    """Refuse a preference that no shard can follow."""
    layout = listing.layout

    def objection(rows: Frame) -> list[StrclustError | None]:
        try:
            preference(layout.table(rows), prefer)
        except StrclustError as error:
            return [error]
        return [None] * bool(len(rows))

    objections = [found for shard in listing.rows.gather(objection) for found in shard]
    if objections and all(objections):
        raise StrclustError(*objections[0].args)  # type: ignore[union-attr]


def _rank(table: Table, prefer: str | None) -> Ints | None:
    with suppress(StrclustError):  # The preferred value is in other shards.
        return None if prefer is None else preference(table, prefer)
    return None


def merge(
    listing: Listing, rows: Shards, clusters: int, schema: Schema, settings: Settings, prefer: str | None
) -> MergedRows:
    """Make one best row of each cluster. `rows` holds the listing's cells and our columns."""
    layout, shards = listing.layout, rows.grid.size
    units = find_units(listing.sample(draw_sample), schema, settings, listing.size)
    compared: Sequence[str] = key_columns(schema.columns)

    def merged(own: Frame) -> Frame:
        table, labels = layout.table(own), own["label"].rank("dense").to_numpy().astype(np.int64) - 1
        members = Members(labels, table.text, compared)
        best = merging.merge(members, units, _rank(table, prefer))
        ours = own.with_columns(pl.col("confidence").min().over("label"))[members.firsts]
        conflicts = merging.count_conflicts(best, schema.columns) * (np.arange(len(ours)) == 0)
        numbers = own["row"].to_numpy()
        return ours.with_columns(
            *layout.pick(own, best.rows),
            *(source_rows(labels, numbers + first).alias(name) for first, name in enumerate(SOURCE_ROWS)),
            other_values=best.other_values,
            source_keys=best.source_keys,
            conflicts=conflicts,
        )

    rows = rows.send("label", lambda labels: (labels - 1) * shards // max(clusters, 1)).map(merged).keep()
    conflicts = sum(rows.gather(lambda own: int(own["conflicts"].sum())))
    return MergedRows(rows, describe_merge(clusters, conflicts))
