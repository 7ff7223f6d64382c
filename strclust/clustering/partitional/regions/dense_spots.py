"""Dense spots: thousands of items within reach of each other, whose pairs would be too many to list.

A spot is grown from a hub, and its members are all dense and all of one cluster. So the pairs that joined
them will do, with the few nearest members of each item outside; the dense regions stay the same.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.evaluation.items import Floats, Indices, Items, Points, Strings
from strclust.matrix import neighbours
from strclust.matrix.search.close_pairs import ClosePairs, require_pairs, smallest

# A hub has at least so many neighbours, and so many times the root of the number of items. Listing the
# pairs of fewer costs less than comparing a spot with everyone else.
CROWDED, ROOTS = 2_000, 10
PROBES = 1_000  # items among which a hub is sought
HUBS = 32  # new members whose neighbours are taken in at a time
WITNESSES = 32  # newcomers, for each neighbour that one needs, among whom it must show them


class DenseSpots(NamedTuple):
    pairs: ClosePairs
    members: NDArray[np.bool_]


def find_dense_spots(items: Items, radius: float, min_size: int, seed: int) -> DenseSpots:
    """Return the members of all the spots, and enough of the pairs that any of them is in."""
    random, members, parts = np.random.default_rng(seed), np.zeros(len(items), bool), []
    least = max(CROWDED, ROOTS * len(items) ** 0.5, WITNESSES * min_size)
    while len(rest := np.flatnonzero(~members)) > least:
        probes = np.sort(random.choice(rest, min(PROBES, len(rest)), replace=False))
        degrees = np.concatenate(items.scan(lambda _, block: (block <= radius).sum(axis=1), probes, probes))
        hubs = probes[[degrees.argmax()]]
        if degrees.max() < 2 or len(_nearest(items, rest, hubs, radius, 1).rows) < least:
            break
        members[hubs] = True
        while True:
            reached = _nearest(items, np.flatnonzero(~members), hubs, radius, 1)
            parts.append(
                joined := reached.where(_surely_dense(items, reached.rows, radius, min_size, random))
            )
            members[joined.rows] = True
            if len(joined.rows) < HUBS:
                break
            hubs = np.sort(random.choice(joined.rows, HUBS, replace=False))
        spot, outside = rest[members[rest]], np.flatnonzero(~members)
        parts.append(_nearest_members(items, outside, spot, radius, max(min_size - 1, 1), seed))
        if len(spot) < least / 2:  # Its neighbours were not dense, and another hub's would be no more so.
            break
    return DenseSpots(ClosePairs.joined(parts), members)


def _nearest(items: Items, rows: Indices, columns: Indices, radius: float, k: int) -> ClosePairs:
    """Return each row's `k` nearest columns within `radius`."""

    def pick(some: Indices, block: Floats) -> ClosePairs:
        near = block.min(axis=1) <= radius
        block = block[near]
        return ClosePairs.marked(smallest(block, k) & (block <= radius), block, some[near], columns)

    return ClosePairs.joined(items.scan(pick, rows, columns))


def _surely_dense(
    items: Items, rows: Indices, radius: float, min_size: int, random: np.random.Generator
) -> NDArray[np.bool_]:
    """Mark those of a hub's neighbours that show enough neighbours among a few of the others."""
    if min_size <= 2 or not len(rows):
        return np.ones(len(rows), bool)
    witnesses = random.choice(rows, min(len(rows), WITNESSES * min_size), replace=False)
    return np.concatenate(
        items.scan(lambda _, block: (block <= radius).sum(axis=1) >= min_size, rows, witnesses)
    )


def _nearest_members(
    items: Items, rows: Indices, spot: Indices, radius: float, k: int, seed: int
) -> ClosePairs:
    """As `_nearest`, but without scoring every pair, where the items allow it."""
    if isinstance(items, Strings):
        sides = items.take(rows).strings, items.take(spot).strings
        found = neighbours(
            *sides, metric=items.metric, max_distance=min(radius, 1e300), k=k, seed=seed
        ).tocoo()
        return ClosePairs(rows[found.row], spot[found.col], found.data)
    require_pairs(len(rows) * k, 24)
    if not isinstance(items, Points) or (tree := items.tree(spot)) is None:
        return _nearest(items, rows, spot, radius, k)

    nearest = tree.query(items.points[rows], list(range(1, k + 1)), distance_upper_bound=radius)
    distances, places = np.asarray(nearest[0], np.float64), np.asarray(nearest[1], np.intp)
    near = np.isfinite(distances)
    return ClosePairs(rows[np.nonzero(near)[0]], spot[places[near]], distances[near])
