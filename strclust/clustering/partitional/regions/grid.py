"""A grid over the space, with dense cells that touch joined."""

import numpy as np
from scipy.spatial.distance import cdist

from strclust.arrays.labels import number_clusters
from strclust.clustering.choice import Jury, lone_widths
from strclust.clustering.copies import Copies
from strclust.clustering.partitional.regions.dense_regions import Regions, join
from strclust.clustering.partitional.regions.scale import best_scale, scales
from strclust.clustering.partitional.regions.touching import touching
from strclust.clustering.partitional.result import Partition
from strclust.clustering.partitional.space import Space
from strclust.clustering.partitional.voronoi import NearestItem
from strclust.errors import StrclustError
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats, Points
from strclust.matrix.search.close_pairs import ClosePairs

# Of an embedding. With fewer, unlike strings land in cells that touch; but in many, finding the cells
# that touch takes quadratic time, which a long list cannot afford.
DIMENSIONS, LONG_LIST, LONG_DIMENSIONS = 32, 5_000, 6
STRIDE = 3  # Where that search is slow, only one in so many cell sizes is tried.
# Cells fill up only in a few dimensions, and with enough points. Otherwise any occupied cell is dense.
MIN_SIZE, CROWDED_DIMENSIONS, CROWDED_FROM = 3, 3, 200


def grid(
    copies: Copies,
    seed: int,
    *,
    cell_size: float | None = None,
    min_size: int | None = None,
    dimensions: int | None = None,
) -> Partition:
    """A cell is dense if it holds `min_size` items. Cells touch by a side or a corner."""
    items, weights = copies.items, copies.weights
    if dimensions is None and not isinstance(items, Points):
        dimensions = DIMENSIONS if len(items) <= LONG_LIST else LONG_DIMENSIONS
    points = Space.of(items, dimensions, seed).points
    if min_size is None:
        min_size = MIN_SIZE if points.shape[1] <= CROWDED_DIMENSIONS and len(points) >= CROWDED_FROM else 1
    check_count("min_size", min_size)

    if cell_size is None:
        jury = Jury(items, seed, lone_widths(copies))
        sizes = scales(np.asarray(cdist(points, points[jury.rows], "chebyshev")), min_size)
        if points.shape[1] > CROWDED_DIMENSIONS and len(points) > CROWDED_FROM:
            sizes = sizes[::STRIDE]
        cell_size = best_scale(
            sizes, lambda size: _regions(points, weights, size, min_size).labels, jury, items
        )
    elif check_amount("cell_size", cell_size) <= np.ptp(points) / 2**52:
        raise StrclustError(f"A cell_size of {cell_size:g} is too small for these points. Give a larger one.")
    labels, noise = _regions(points, weights, cell_size, min_size)
    return Partition(
        labels, NearestItem(items, np.arange(len(items)), labels), cell_size=float(cell_size), noise=noise
    )


def _regions(points: Floats, weights: Floats, cell_size: float, min_size: int) -> Regions:
    """Only the occupied cells exist, so the grid can have any number of dimensions."""
    cells = Copies.of(Points(np.floor((points - points.min(axis=0)) / cell_size)))
    assert isinstance(cells.items, Points)
    corners, loads = cells.items.points, np.bincount(cells.ids, weights)
    one, other = touching(corners)
    # A sparse cell goes with the fullest dense one that it touches.
    labels, noise = join(ClosePairs(one, other, 1 / (loads[one] + loads[other])), loads >= min_size)
    alone = noise[cells.ids]
    return Regions(
        number_clusters(np.where(alone, len(labels) + np.arange(len(points)), labels[cells.ids])), alone
    )
