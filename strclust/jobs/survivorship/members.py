"""The rows of each cluster, laid out so that all clusters are worked on at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.pairs import distinct
from strclust.jobs.content import Ints, exact_hashes
from strclust.runtime.jit import kernel


@kernel
def _best(scores: NDArray[np.int32], group: Ints, best: Ints) -> None:
    for member in range(len(group)):
        for score in scores:
            held = score[best[group[member]]]
            if score[member] != held:
                if score[member] > held:
                    best[group[member]] = member
                break


def _by_content(labels: Ints, text: pl.DataFrame, compared: Sequence[str]) -> Ints:
    """Order rows by label and compared cells. The others only break ties: an export may renumber its rows."""
    keys = labels << 32 | (exact_hashes(text, compared) >> 32).view(np.int64)
    order = np.argsort(keys)
    if len(repeats := np.flatnonzero(np.diff(keys[order]) == 0)):
        rows = order[tied := distinct(np.append(repeats, repeats + 1))]
        order[tied] = rows[np.lexsort((text[rows].hash_rows().to_numpy(), keys[rows]))]
    return order


class Members:
    """The rows of the clusters that have several, cluster by cluster, in an order fixed by their content.

    A lone row is among them if it is in `also`. Their `text` stays in the table's order, in which it is
    far quicker to read; `places` point into it.
    """

    def __init__(
        self, labels: Ints, text: pl.DataFrame, compared: Sequence[str], also: Sequence[int] = ()
    ) -> None:
        sizes = np.bincount(labels)
        merged = sizes > 1
        merged[labels[list(also)]] = True
        self._row_labels = labels
        self.firsts = np.empty(len(sizes), np.int64)  # of every cluster
        self.firsts[labels[::-1]] = np.arange(len(labels))[::-1]
        self.labels = np.flatnonzero(merged)
        self.starts = np.cumsum(sizes[self.labels]) - sizes[self.labels]
        self.group = np.repeat(np.arange(len(self.labels)), sizes[self.labels])

        is_member = merged[labels]
        rows, self.text = np.flatnonzero(is_member), text.filter(is_member).rechunk()
        self.places = _by_content(labels[rows], self.text, compared)
        self.rows = rows[self.places]

    def best(self, *scores: NDArray[Any]) -> Ints:
        """Return each cluster's member that is highest in the first 32-bit score, then in the next."""
        best = self.starts.copy()
        _best(np.array(scores, np.int32), self.group, best)
        return best

    def count(self, groups: Ints) -> Ints:
        """Return, for every cluster, lone ones too, how often it is among these `groups`."""
        return np.bincount(self.labels[groups], minlength=len(self.firsts))

    def cells(self, name: str, some: Ints | None = None) -> pl.Series:
        """Return the text of a column for `some` of the members, or for all."""
        return self.text[name].gather(self.places if some is None else self.places[some])

    def group_of(self, row: int) -> int:
        return int(np.searchsorted(self.labels, self._row_labels[row]))

    def rows_of(self, chosen: Ints) -> Ints:
        """Return a row of every cluster: that of its `chosen` member, or its only one."""
        rows = self.firsts.copy()
        rows[self.labels] = self.rows[chosen]
        return rows
