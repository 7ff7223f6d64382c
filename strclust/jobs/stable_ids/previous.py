"""The rule for which id lives on when clusters merge or split."""

import numpy as np
import polars as pl

from strclust.arrays.hashing import intern
from strclust.jobs.content import Hashes, Ints

NO_ID = 0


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
    labels, (olds, _) = overlaps["label"].to_numpy(), intern(overlaps["old"].to_numpy().astype(np.uint64))
    return pl.Series((np.bincount(labels)[labels] > 1) | (np.bincount(olds)[olds] > 1))
