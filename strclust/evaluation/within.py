"""How far each item is from the other members of its cluster."""

from functools import partial
from typing import NamedTuple

import numpy as np

from strclust.evaluation.items import BLOCK_CELLS, Floats, Indices, Items
from strclust.metrics.tokens import offsets_of, ranges
from strclust.runtime.threads import each, each_span

SMALL = 32  # distinct members, up to which a cluster is scored with others, pair by pair, and not as a block
ITEMS_AT_ONCE = 1 << 12  # of small clusters


class Spreads(NamedTuple):
    squares: Floats  # each item's sum of squared distances
    reaches: Floats  # and its greatest distance


def spreads(items: Items, labels: Indices) -> Spreads:
    """Measure the items within their numbered clusters. Copies in one cluster are measured once."""
    keys = labels * len(items) + items.kinds()
    _, firsts, ids, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    clusters, found = labels[firsts], np.zeros((2, len(firsts)))  # These are in order of their clusters.
    sizes = np.bincount(clusters)
    starts, small = offsets_of(sizes), np.flatnonzero(sizes[clusters] <= SMALL)

    def score_pairs(start: int, stop: int) -> tuple[Indices, Indices, Floats]:
        rows = small[start:stop]
        later = starts[clusters[rows] + 1] - rows - 1
        left, right = rows.repeat(later), ranges(rows + 1, later)
        return left, right, items.paired(firsts[left], firsts[right])

    def reduce(weights: Indices, _: Indices, block: Floats) -> Floats:
        return np.array([np.einsum("ij,ij,j->i", block, block, weights), block.max(axis=1)])

    def score_block(cluster: int) -> None:
        span = slice(starts[cluster], starts[cluster + 1])
        found[:, span] = np.hstack(items.scan(partial(reduce, copies[span]), firsts[span], firsts[span]))

    with items.threads():
        for left, right, distances in each_span(score_pairs, len(small), ITEMS_AT_ONCE):
            for one, other in ((left, right), (right, left)):
                np.add.at(found[0], one, copies[other] * distances**2)
                np.maximum.at(found[1], one, distances)
        one_block = sizes**2 <= BLOCK_CELLS  # A larger cluster has threads of its own.
        each(score_block, np.flatnonzero((sizes > SMALL) & one_block).tolist())
    for cluster in np.flatnonzero(~one_block).tolist():
        score_block(cluster)
    return Spreads(*found[:, ids])
