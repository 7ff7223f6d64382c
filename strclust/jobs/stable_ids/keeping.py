"""Give new clusters the ids that their rows had in an earlier result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.engine.components import by_component
from strclust.engine.exchange import attach, over, running_count
from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.jobs.content import exact_hashes
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.recognition.pairing import Recognised, recognise
from strclust.jobs.recognition.sides import Side, cell_columns
from strclust.jobs.results.summary import warning
from strclust.jobs.stable_ids import previous
from strclust.jobs.stable_ids.earlier import Earlier
from strclust.jobs.stable_ids.first_format import by_hashes
from strclust.jobs.stable_ids.previous import NO_ID
from strclust.tables.source import counted, excerpt


@dataclass(frozen=True, eq=False)
class KnownRows:
    """The rows of a `new` list that an `earlier` result had."""

    earlier: Earlier
    new: Listing
    recognised: Recognised

    @classmethod
    def find(cls, old: Listing, new: Listing, hints: Hints) -> KnownRows:
        """Recognise the rows, and refuse an earlier result that cannot belong to the list."""
        earlier, before, after = Earlier.read(old), old.layout.empty, new.layout.empty
        if hints.id is not None:
            before.find(hints.id)
        recognised = recognise(earlier.side, Side.of(new), hints)
        if after.columns and not recognised.shared:
            raise StrclustError(
                f"{before.source.name} and {after.source.name} share no column, so no row can be recognised."
            )
        return cls(earlier, new, recognised)

    def old_ids(self, found: Shards) -> Shards:
        """Return, beside each row, the `old` id that it had, and whether it was too `unclear` to tell."""

        def beside(own: Frame, pairs: Frame) -> Frame:
            at = pairs["row"] - (own["row"][0] if len(own) else 0)
            blank = pl.repeat(None, len(own), dtype=pl.Int64, eager=True)
            old = blank.clone().scatter(at, pairs["owner"])
            return pl.DataFrame({"old": old, "unclear": blank.scatter(at, 1).is_not_null()})

        had = found.map(beside, self.recognised.pairs)
        if (hashed := by_hashes(self.earlier.listing, self.earlier.ids, self.new, found)) is not None:
            had = had.map(lambda own, more: own.with_columns(pl.col("old").fill_null(more["old"])), hashed)
        return had.select(
            pl.col("old").fill_null(NO_ID), unclear=pl.col("unclear") & pl.col("old").is_null()
        ).keep()


@dataclass(frozen=True, eq=False)
class KeptIds:
    rows: Shards  # as they came, with the lasting `cluster_id` and `last_cluster_id`
    changes: Shards
    notes: list[str]


def keep_ids(known: KnownRows, found: Shards, compared: Sequence[str]) -> KeptIds:
    """Number the `found` clusters as the earlier result suggests."""
    new, layout, last_id, had = known.new, known.new.layout, known.earlier.last_id, known.old_ids(found)

    def overlapping(own: Frame, known: Frame, rows: Frame) -> Frame:
        order = exact_hashes(layout.text(rows), compared)
        return previous.count_overlaps(own["label"].to_numpy(), known["old"].to_numpy(), order)

    overlaps = found.map(overlapping, had, new.rows).send("label")
    overlaps = overlaps.map(lambda own: own.group_by("label", "old").agg(pl.sum("rows"), pl.min("order")))
    # Clusters and old ids are the two sides of one graph, whose components claim ids apart from each other.
    home, overlaps = (
        found.grid.by_hash,
        overlaps.with_columns(left=2 * pl.col("label"), right=2 * pl.col("old") + 1),
    )
    overlaps = by_component(overlaps).keep()

    def handed_on(own: Frame) -> Frame:
        labels, local = _renumbered(own)
        ids = pl.DataFrame({"label": labels, "id": previous.hand_on(local, len(labels), last_id)})
        return ids.filter(pl.col("id") <= last_id)

    rows = attach(found, overlaps.map(handed_on).send("label"), "label", home).keep()
    rows, added = running_count(rows, pl.col("id").is_null() & (pl.col("first") == pl.col("row")), "turn")
    rows = over(rows, "label", pl.col("turn").min()).with_columns(
        cluster_id=pl.col("id").fill_null(pl.col("turn") + last_id),
        last_cluster_id=pl.lit(last_id + added, pl.Int64),
    )
    rows = rows.select(pl.exclude("id", "turn")).keep()

    def changed(own: Frame) -> Frame:
        own = own.sort("label")
        ids = own.unique("label", maintain_order=True)["cluster_id"].to_numpy()
        return previous.list_changes(_renumbered(own)[1], ids)

    ids = rows.filter(pl.col("first") == pl.col("row")).select("label", "cluster_id").send("label")
    changes = attach(overlaps, ids, "label", home).map(changed).keep()

    tallied = had.map(lambda own, ours: own.with_columns(ours["cluster_id"]), rows)
    return KeptIds(rows, changes, _describe(known, tallied, changes))


def _describe(known: KnownRows, rows: Shards, changes: Shards) -> list[str]:
    old, change = pl.col("old"), pl.col("change")
    recognised, kept, unclear = rows.total(old != NO_ID, old == pl.col("cluster_id"), pl.col("unclear"))
    merges, splits = changes.total(
        pl.col("cluster_id").filter(change == "merge").n_unique(),
        pl.col("old_cluster_id").filter(change == "split").n_unique(),
    )
    notes = [
        f"Previous ids: recognised {counted(recognised, 'row')}, of which {kept:,} kept theirs; "
        f"{counted(known.new.size - recognised, 'new row')}, "
        f"{counted(merges, 'merge')}, {counted(splits, 'split')}."
    ]
    columns = cell_columns(known.new.layout.empty.names)
    if changed := [f'"{excerpt(name, 30)}"' for name in columns if columns[name] in known.recognised.changed]:
        notes.append(f"  Rows were known despite changes in {', '.join(changed)}.")
    if unclear:
        notes.append(
            warning(f"{counted(unclear, 'row')} could not be told from others, and got no earlier id.")
        )
    if 2 * recognised < (earlier := known.earlier.size):
        advice = "Check that --previous names the last result of this list. If rows get edited, give --id."
        notes.append(warning(f"Few of the {counted(earlier, 'previous row')} were recognised. {advice}"))
    return notes


def _renumbered(overlaps: Frame) -> tuple[np.ndarray, Frame]:
    labels, places = np.unique(overlaps["label"].to_numpy(), return_inverse=True)
    return labels, overlaps.with_columns(label=places)
