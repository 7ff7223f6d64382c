"""Dense regions, as in DBSCAN."""

import numpy as np

from strclust.clustering.choice import Jury, lone_widths
from strclust.clustering.copies import Copies
from strclust.clustering.partitional.regions.dense_regions import (
    Marks,
    Regions,
    close_pairs,
    enough_pairs,
    join,
    within,
)
from strclust.clustering.partitional.regions.scale import best_scale, scales
from strclust.clustering.partitional.result import Partition
from strclust.clustering.partitional.voronoi import NearestItem
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Points
from strclust.matrix.search.close_pairs import ClosePairs

MIN_POINTS, MIN_STRINGS = 5, 2  # Points come in clouds; two spellings of a name are already a cluster.
ITEMS_A_NEIGHBOUR = 8  # A short list cannot ask for as many neighbours.


def density(
    copies: Copies, seed: int, *, radius: float | None = None, min_size: int | None = None
) -> Partition:
    """An item is dense if `min_size` items, itself included, lie within `radius`."""
    items, weights = copies.items, copies.weights
    if min_size is None:
        usual = MIN_POINTS if isinstance(items, Points) else MIN_STRINGS
        min_size = max(2, min(usual, len(copies.ids) // ITEMS_A_NEIGHBOUR))
    check_count("min_size", min_size)

    def regions(pairs: ClosePairs, crowded: Marks | bool = False) -> Regions:
        rows, columns, size = pairs.rows, pairs.columns, len(items)
        around = np.bincount(rows, weights[columns], size) + np.bincount(columns, weights[rows], size)
        return join(pairs, (weights + around >= min_size) | crowded)

    if radius is None:
        jury = Jury(items, seed, lone_widths(copies))
        radii = scales(jury.distances, min_size)
        pairs = close_pairs(items, radii[-1], seed)
        radius = best_scale(radii, lambda radius: regions(within(pairs, radius)).labels, jury, items)
        labels, noise = regions(within(pairs, radius))
    else:
        labels, noise = regions(*enough_pairs(items, check_amount("radius", radius), min_size, seed))
    return Partition(
        labels, NearestItem(items, np.arange(len(items)), labels), radius=float(radius), noise=noise
    )
