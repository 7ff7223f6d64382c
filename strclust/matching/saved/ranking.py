"""Rank the saved clusters that each new row may belong to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.runs import positions
from strclust.matching.records.collapsing import Rows
from strclust.matching.saved.saved_list import Hits

GREATEST_ODDS = 1e100  # so that their sum stays finite


class RankedClusters(NamedTuple):
    """One line for each row and cluster, by the cluster's closest `saved` row; a row's best line first."""

    row: Rows
    rank: Rows  # from 1
    saved: Rows
    probability: NDArray[np.float64]  # that the row belongs there, and not to a rival or to nobody
    nobody: NDArray[np.float64]  # for each row, the probability that it belongs to no cluster


def rank_clusters(hits: Hits, ids: NDArray[np.int64], rows: int) -> RankedClusters:
    """Let each row's clusters compete.

    >>> hits = Hits(np.array([0, 0, 0]), np.array([0, 1, 2]), np.array([1.0, 8.0, 0.5]))
    >>> rank_clusters(hits, np.array([7, 9, 7]), 1).probability.tolist()
    [0.8, 0.1]
    """
    order = np.lexsort((hits.saved, -hits.odds, hits.row))
    _, firsts = np.unique(
        (hits.row * len(ids) + np.unique(ids[hits.saved], return_inverse=True)[1])[order], return_index=True
    )
    row, saved, odds = (column[order[np.sort(firsts)]] for column in hits)
    odds = np.minimum(odds, GREATEST_ODDS)
    nobody = 1 / (1 + np.bincount(row, odds, rows))
    return RankedClusters(
        row, positions(np.bincount(row, minlength=rows)) + 1, saved, odds * nobody[row], nobody
    )
