"""Keep the cluster ids of an earlier result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from strclust.errors import StrclustError
from strclust.jobs.choices import content_names
from strclust.jobs.content import Content, Hashes, Ints, unspell
from strclust.tables import Table
from strclust.tables.source import excerpt

NO_ID = 0


@dataclass(frozen=True, eq=False)
class Earlier:
    """What is needed of an earlier result. `merged` holds the `key` and `id` of each row merged away."""

    content: Content
    ids: Ints
    last_id: int
    merged: pl.DataFrame | None


def read_earlier(earlier: Table, table: Table, id_column: str | None) -> Earlier:
    """Reduce an earlier result to hashes and ids, refusing one that cannot belong to `table`."""
    name = earlier.source.name
    if "cluster_id" not in earlier.names:
        raise StrclustError(
            f'{name} has no column "cluster_id". Give --previous an earlier result of dedupe.'
        )
    if id_column is not None:
        earlier.find(id_column)
    content = Content(earlier.text[content_names(earlier)])
    if id_column is not None and id_column not in content:
        raise StrclustError(f'--id takes a column of your own that names each row, not "{id_column}".')
    if table.columns and not any(column in content for column in content_names(table)):
        raise StrclustError(f"{name} and {table.source.name} share no column, so no row can be recognised.")
    content.cells(content_names(earlier))  # Lets go of the text.

    ids = _whole_numbers(earlier, "cluster_id")
    last_id = ids.max(initial=0)
    if "last_cluster_id" in earlier.names:
        last_id = max(last_id, _whole_numbers(earlier, "last_cluster_id").max(initial=0))
    merged = None
    if "source_keys" in earlier.names:
        keys = pl.DataFrame({"key": earlier.text["source_keys"], "id": ids}).filter(pl.col("key") != "")
        keys = keys.with_columns(pl.col("key").str.split(" ")).explode("key")
        merged = keys.with_columns(unspell(keys["key"])).drop_nulls()
    return Earlier(content, ids, int(last_id), merged)


def _whole_numbers(table: Table, name: str) -> Ints:
    text = table.text[name]
    numbers = text.cast(pl.Int64, strict=False)
    if numbers.has_nulls():  # A row that the user added has none; a spreadsheet may have written 7.0.
        text = text.str.strip_chars().str.strip_suffix(".0")
        numbers = text.cast(pl.Int64, strict=False)
    if len(bad := ((text != "") & ~numbers.is_between(1, 1 << 62).fill_null(False)).arg_true()):
        raise StrclustError(
            f'Row {bad[0] + 1} of {table.source.name} has "{excerpt(text[bad[0]])}" in column "{name}", '
            "which must be a whole number from 1."
        )
    return numbers.fill_null(NO_ID).to_numpy()


def earlier_ids(
    earlier: Earlier, content: Content, names: Sequence[str], compared: Sequence[str], id_column: str | None
) -> Ints:
    """Return the id that each row had, or `NO_ID`.

    A row is known by `id_column`, or by all its cells, or by the `compared` ones, which leave out what an
    export changes by itself, such as line numbers and timestamps.
    """
    shared = [name for name in names if name in earlier.content]
    described = [name for name in compared if name in earlier.content]
    tiers = [shared, described] if id_column is None else [shared, [id_column]]
    keys = [(content.rows(tier), earlier.content.rows(tier)) for tier in dict.fromkeys(map(tuple, tiers))]
    unnamed = True if id_column is None else content.column(id_column) == 0
    if id_column is not None:
        keys.append((content.rows(described) * unnamed, earlier.content.rows(described)))
    ids = recognise(keys, earlier.ids)
    if earlier.merged is not None:
        # A column that held one value then was not compared, and is in no key.
        varied = [name for name in described if np.ptp(earlier.content.column(name)) or len(earlier.ids) < 2]
        known = earlier.merged.unique("key", keep="first")
        for tier in dict.fromkeys([tuple(described), tuple(varied)]):
            rows = np.flatnonzero(ids == NO_ID)
            hashes = pl.Series(content.rows(tier)[rows])
            ids[rows] = hashes.replace_strict(known["key"], known["id"], default=NO_ID).to_numpy()
    return ids


def recognise(keys: Sequence[tuple[Hashes, Hashes]], old_ids: Ints) -> Ints:
    """Pair new rows with old ones by each (new, old) key in turn, and return the new rows' old ids.

    Rows with one key pair off in order. A key of 0 pairs with nothing.

    >>> recognise([(np.uint64([7, 5, 7, 9]), np.uint64([5, 7, 7]))], np.array([1, 2, 3])).tolist()
    [2, 1, 3, 0]
    """
    ids, unpaired = np.full(len(keys[0][0]), NO_ID), old_ids != NO_ID
    for new_keys, old_keys in keys:
        new, old = _turns(new_keys, ids == NO_ID, "new"), _turns(old_keys, unpaired, "old")
        paired = new.join(old, on="key")
        new_rows, old_rows = paired["new"].to_numpy(), paired["old"].to_numpy()
        ids[new_rows], unpaired[old_rows] = old_ids[old_rows], False
    return ids


def _turns(keys: Hashes, wanted: Any, name: str) -> pl.DataFrame:
    """Return the wanted rows, with keys that tell a key's first row from its second."""
    rows = np.flatnonzero(wanted & (keys != 0))
    keys = keys[rows]
    repeats = np.flatnonzero(~pl.Series(keys).is_first_distinct().to_numpy())
    turns = pl.DataFrame({"key": keys[repeats]}).select(pl.col("key").cum_count().over("key"))
    keys[repeats] += turns.to_series().to_numpy()
    return pl.DataFrame({"key": keys, name: rows})


def count_overlaps(labels: Ints, old_ids: Ints, order: Hashes) -> pl.DataFrame:
    """Return the number of `rows` that each new cluster (`label`) has from each `old` one.

    `order` is a hash of each row. It settles ties, so that the order of the rows does not.
    """
    rows = pl.DataFrame({"label": labels, "old": old_ids, "order": order}).filter(pl.col("old") != NO_ID)
    return rows.group_by("label", "old").agg(pl.len().alias("rows"), pl.col("order").min())


def hand_on(overlaps: pl.DataFrame, clusters: int, last_id: int) -> Ints:
    """Return each cluster's id: that of the old one it overlaps most, if still free, or else a new one.

    >>> overlaps = count_overlaps(np.array([0, 1, 1, 2]), np.array([4, 4, 4, 0]), np.uint64([1, 2, 3, 4]))
    >>> hand_on(overlaps, 3, last_id=9).tolist()
    [10, 4, 11]
    """
    ids = np.full(clusters, NO_ID)
    contested = _contested(overlaps)
    plain = overlaps.filter(~contested)
    ids[plain["label"].to_numpy()] = plain["old"].to_numpy()
    claims = overlaps.filter(contested).sort(-pl.col("rows").cast(pl.Int64), "old", "order", "label")
    while len(claims):
        granted = claims.filter(pl.col("label").is_first_distinct() & pl.col("old").is_first_distinct())
        ids[granted["label"].to_numpy()] = granted["old"].to_numpy()
        for side in ("label", "old"):
            claims = claims.join(granted, on=side, how="anti", maintain_order="left")
    new = np.flatnonzero(ids == NO_ID)
    ids[new] = last_id + 1 + np.arange(len(new))
    return ids


def list_changes(overlaps: pl.DataFrame, ids: Ints) -> pl.DataFrame:
    """Return a line for each part of a merge or a split: `change`, `old_cluster_id`, `cluster_id`, `rows`."""
    moved = overlaps.filter(_contested(overlaps))
    moved = pl.DataFrame(
        {"old_cluster_id": moved["old"], "cluster_id": ids[moved["label"].to_numpy()], "rows": moved["rows"]}
    )

    def parts(change: str, shared: str) -> pl.DataFrame:
        listed = moved.filter(pl.col(shared).is_duplicated()).sort(shared, pl.exclude(shared))
        return listed.with_columns(change=pl.lit(change)).select("change", *moved.columns)

    return pl.concat([parts("merge", "cluster_id"), parts("split", "old_cluster_id")])


def _contested(overlaps: pl.DataFrame) -> pl.Series:
    return overlaps["label"].is_duplicated() | overlaps["old"].is_duplicated()
