"""The rows of each cluster, laid out so that all clusters are worked on at once."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.interning import intern, mix
from strclust.jobs.content import Hashes, Ints, spell

MOST_LISTED = 1_500  # of one cluster's rows; more would overflow a spreadsheet's cell


class Members:
    """The rows of the clusters that have several, cluster by cluster, in an order fixed by their content."""

    def __init__(self, labels: Ints, order: Hashes) -> None:
        sizes = np.bincount(labels)
        self.firsts = np.empty(len(sizes), np.int64)  # of every cluster
        self.firsts[labels[::-1]] = np.arange(len(labels))[::-1]
        rows = np.flatnonzero(sizes[labels] > 1)
        places = labels[rows].astype(np.uint64) << np.uint64(32) | order[rows] >> np.uint64(32)
        self.rows = rows[np.argsort(places, kind="stable")]
        self.labels = np.flatnonzero(sizes > 1)
        self.starts = np.cumsum(sizes[self.labels]) - sizes[self.labels]
        self.group = np.repeat(np.arange(len(self.labels)), sizes[self.labels])

    def best(self, *scores: NDArray[Any]) -> Ints:
        """Return each cluster's member that is highest in the first score, then in the second, and so on."""
        running = np.ones(len(self.rows), bool)
        for score in scores:
            score = (score + np.int64(1)) * running
            running &= score == np.maximum.reduceat(score, self.starts)[self.group]
        places = np.flatnonzero(running)
        return places[np.searchsorted(places, self.starts)]

    def listed(self, group: Ints, text: pl.Series, separator: str) -> pl.Series:
        """Return, for every cluster, its `text` joined. `group` says whose each one is, in rising order."""
        starts = np.flatnonzero(np.diff(group, prepend=-1))
        joined = pl.DataFrame({"group": pl.Series(group).set_sorted(), "text": text})
        joined = joined.group_by("group", maintain_order=True).agg("text")
        places = np.zeros(len(self.firsts), np.int64)
        places[self.labels[group[starts]]] = np.arange(1, len(starts) + 1)
        return pl.concat([pl.Series("text", [""]), joined["text"].list.join(separator)]).gather(places)


def source_rows(members: Members, numbers: Ints) -> pl.Series:
    """List each cluster's rows by their `numbers`."""
    rows = np.sort(members.group << 32 | members.rows) & 0xFFFFFFFF
    turn = np.arange(len(rows)) - members.starts[members.group]
    kept = np.flatnonzero(turn <= MOST_LISTED)
    spelled = pl.Series(numbers[rows[kept]]).cast(pl.String).set(pl.Series(turn[kept] == MOST_LISTED), "...")
    several = members.listed(members.group[kept], spelled, "; ")
    return several.zip_with(several != "", pl.Series(numbers[members.firsts]).cast(pl.String))


def source_keys(members: Members, hashes: Hashes) -> pl.Series:
    """List the members' `hashes`, by which `--previous` will know them. A lone row needs none."""
    _, distinct = intern(mix(hashes, members.group.astype(np.uint64)))
    group = members.group[distinct]
    kept = distinct[np.arange(len(group)) - np.searchsorted(group, group) < MOST_LISTED]
    return members.listed(members.group[kept], spell(hashes[kept]), " ")
