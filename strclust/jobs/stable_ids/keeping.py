"""Give new clusters the ids that their rows had in an earlier result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from strclust.engine.components import by_component
from strclust.engine.exchange import attach, over, running_count
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Shards
from strclust.fields.inference.schema import SAMPLE
from strclust.jobs.choices import content_names
from strclust.jobs.content import exact_hashes, named_columns, row_hashes
from strclust.jobs.results.summary import describe_ids
from strclust.jobs.stable_ids import previous
from strclust.jobs.stable_ids.previous import NO_ID, Earlier, Way
from strclust.tables.spans import counting_from
from strclust.tables.table import plain_name


@dataclass(frozen=True, eq=False)
class KeptIds:
    rows: Shards  # as they came, with the lasting `cluster_id` and `last_cluster_id`
    changes: Shards
    note: str


def _earlier(old: Layout, new: Layout, id_column: str | None, rows: Frame) -> Earlier:
    with counting_from(rows["row"][0] if len(rows) else 0):
        return previous.read_earlier(old.table(rows), new.empty, id_column)


def check_earlier(old: Listing, new: Listing, id_column: str | None) -> None:
    """Refuse an earlier result that cannot belong to the new list."""
    previous.read_earlier(old.layout.empty, new.layout.empty, id_column)


def keep_ids(
    old: Listing, new: Listing, found: Shards, compared: Sequence[str], id_column: str | None
) -> KeptIds:
    """Number the `found` clusters as the earlier result suggests."""
    layout, read = new.layout, partial(_earlier, old.layout, new.layout, id_column)
    last_id = max(old.rows.gather(lambda rows: read(rows).last_id))
    had = _earlier_ids(old, new, compared, id_column)

    def counted(own: Frame, known: Frame, rows: Frame) -> Frame:
        order = exact_hashes(layout.text(rows), compared)
        return previous.count_overlaps(own["label"].to_numpy(), known["old"].to_numpy(), order)

    overlaps = found.map(counted, had, new.rows).send("label")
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

    def tallied(own: Frame, known: Frame, moved: Frame) -> Frame:
        counts = previous.count_changes(known["old"].to_numpy(), own["cluster_id"].to_numpy(), moved)
        return pl.DataFrame([counts], orient="row")

    return KeptIds(rows, changes, describe_ids(*rows.map(tallied, had, changes).collect().sum().row(0)))


def _renumbered(overlaps: Frame) -> tuple[np.ndarray, Frame]:
    labels, places = np.unique(overlaps["label"].to_numpy(), return_inverse=True)
    return labels, overlaps.with_columns(label=places)


def _earlier_ids(old: Listing, new: Listing, compared: Sequence[str], id_column: str | None) -> Shards:
    """Return, beside each new `row`, the id that it had as `old`."""
    layout, read = new.layout, partial(_earlier, old.layout, new.layout, id_column)
    columns = old.layout.empty.text[content_names(old.layout.empty)]
    described = list(named_columns(columns, compared))
    if id_column is not None:
        names = [name for name in described if name != plain_name(id_column)]
        previous.check_lasting(_sample(old, names), _sample(new, names), id_column, described)

    had = new.rows.select("row", old=pl.lit(NO_ID, pl.Int64))
    free = old.rows.map(lambda rows: pl.DataFrame({"place": rows["row"], "old": read(rows).ids})).keep()
    for way in previous.ways_to_know(columns, layout.empty.names, compared, id_column):
        asking = new.rows.map(partial(_unknown, way, layout, id_column), had).send("key")
        offered = old.rows.map(partial(_unpaired, way, old.layout), free).send("key")
        pairs = asking.map(_paired, offered).keep()
        had = had.map(
            partial(Frame.update, on="row"), pairs.select("row", "old").send("row", new.home)
        ).keep()
        taken = pairs.select("place", old=pl.lit(NO_ID, pl.Int64)).send("place", old.home)
        free = free.map(partial(Frame.update, on="place"), taken).keep()

    if "source_keys" in old.layout.empty.names:
        merged = old.rows.map(lambda rows: read(rows).merged).send("key")  # type: ignore[arg-type,return-value]
        merged = merged.map(lambda keys: keys.unique("key", keep="first")).keep()
        kinds = old.rows.map(lambda rows: read(rows).text).reduce(_two_of_each)
        for key_names in previous.merged_key_columns(kinds, described):
            keyed = had.map(partial(_keyed, layout, key_names), new.rows)
            known = pl.when(pl.col("old") == NO_ID).then(pl.col("id").fill_null(NO_ID)).otherwise("old")
            had = attach(keyed, merged, "key", had.grid.by_hash).select("row", old=known).keep()
    return had


def _sample(listing: Listing, names: Sequence[str]) -> Frame:
    """Return the rows with the least hashes: the same rows in both lists, where they are unchanged."""
    text = listing.rows.map(listing.layout.text)
    return text.reduce(lambda rows: rows[np.argsort(exact_hashes(rows, names))[:SAMPLE]])


def _two_of_each(text: Frame) -> Frame:
    """Return a few rows in which every column that varies does."""
    return text[sorted({row for cells in text for row in cells.arg_unique().head(2)})] if len(text) else text


def _unknown(way: Way, layout: Layout, id_column: str | None, rows: Frame, had: Frame) -> Frame:
    text = layout.text(rows)
    places = np.flatnonzero((had["old"].to_numpy() == NO_ID) & way.applies(text, id_column))
    keys = pl.DataFrame({"key": way.keys(text, places), "row": rows["row"].gather(places)})
    return keys.filter(pl.col("key") != 0)


def _unpaired(way: Way, layout: Layout, rows: Frame, free: Frame) -> Frame:
    places = np.flatnonzero(free["old"].to_numpy() != NO_ID)
    return free[places].with_columns(key=way.keys(layout.text(rows), places)).filter(pl.col("key") != 0)


def _paired(asking: Frame, offered: Frame) -> Frame:
    new, old = previous.pair_off(asking["key"].to_numpy(), offered["key"].to_numpy())
    return offered[old].select("place", "old").with_columns(asking["row"].gather(new))


def _keyed(layout: Layout, names: Sequence[str], had: Frame, rows: Frame) -> Frame:
    return had.with_columns(key=row_hashes(layout.text(rows), names))
