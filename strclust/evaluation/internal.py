"""Measures of a clustering that need no truth.

Each takes `data` (strings with a `metric`, points, or condensed distances) and one label an item.
They read the distances in blocks, so none needs a whole matrix of a long list.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from strclust.arrays.labels import Indices, membership, number_clusters
from strclust.errors import StrclustError
from strclust.evaluation.checks import as_items, check_count
from strclust.evaluation.clades import Clades
from strclust.evaluation.items import BLOCK_CELLS, Floats, Items, Points
from strclust.evaluation.within import spreads
from strclust.runtime.threads import each_span

NEIGHBOURS = 10  # that connectivity looks at


def intra(data: Any, labels: Iterable[Any], *, metric: Any = None) -> float:
    """Return the sum of squared distances to each cluster's centroid, or medoid. Lower is better.

    >>> intra([[0], [2], [10]], [1, 1, 2])
    2.0
    """
    items, numbers = _labelled(data, labels, metric)
    if isinstance(items, Points):
        return float(np.sum((items.points - centroids(items.points, numbers)[numbers]) ** 2))
    return float(_least(spreads(items, numbers).squares, numbers).sum())


def inter(data: Any, labels: Iterable[Any], *, metric: Any = None) -> float:
    """Return the sum of the distances between all pairs of centroids, or medoids. Higher is better.

    >>> inter([[0], [2], [10]], [1, 1, 2])
    9.0
    """
    items, numbers = _labelled(data, labels, metric)
    centres = (
        Points(centroids(items.points, numbers))
        if isinstance(items, Points)
        else items.take(medoids(items, numbers))
    )
    return float(sum(centres.scan(lambda _, block: block.sum()))) / 2


def diameter(data: Any, labels: Iterable[Any], *, metric: Any = None) -> float:
    """Return the greatest distance between two members of one cluster. Lower is better.

    >>> diameter([[0], [1], [3], [10]], [1, 1, 1, 2])
    3.0
    """
    return float(spreads(*_labelled(data, labels, metric)).reaches.max(initial=0))


def radius(data: Any, labels: Iterable[Any], *, metric: Any = None) -> float:
    """Return the least distance within which each cluster has a member that reaches all the others.

    >>> radius([[0], [1], [3], [10]], [1, 1, 1, 2])
    2.0
    """
    items, numbers = _labelled(data, labels, metric)
    return float(_least(spreads(items, numbers).reaches, numbers).max(initial=0))


def connectivity(
    data: Any, labels: Iterable[Any], *, metric: Any = None, neighbours: int = NEIGHBOURS
) -> float:
    """Return the sum of 1/j over every item's j-th nearest neighbour in another cluster. Lower is better.

    >>> connectivity([[0], [1], [3]], [1, 1, 2])
    2.5
    """
    items, numbers = _labelled(data, labels, metric)
    apart = numbers[items.nearest(check_count("neighbours", neighbours))] != numbers[:, None]
    return float(np.sum(apart.sum(axis=0) / np.arange(1, apart.shape[1] + 1)))


def silhouette(
    data: Any, labels: Iterable[Any], *, metric: Any = None, sample: int | None = None, seed: int = 0
) -> float:
    """Return how much nearer items are to their own cluster than to the next, from -1 to 1.

    An item alone scores 0, and so does a single cluster. With `sample`, the mean is taken over that
    many random items, each still measured against all the others, in linear time.

    >>> round(silhouette([[0], [1], [10], [11]], [1, 1, 2, 2]), 2)
    0.9
    """
    items, numbers = _labelled(data, labels, metric)
    rows = np.arange(len(items))
    if sample is not None and check_count("sample", sample) < len(items):
        rows = np.sort(np.random.default_rng(check_count("seed", seed, 0)).permutation(rows)[:sample])
    widths = items.scan(
        lambda some, block: silhouette_widths(numbers, some, block.T), rows, label="Measuring the silhouette"
    )
    return float(np.concatenate(widths).mean()) if widths else 0.0


def cophenetic_correlation(data: Any, linkage: Any, *, metric: Any = None) -> float:
    """Return Pearson's correlation of the distances with the heights at which pairs first share a clade.

    `linkage` is in SciPy's format. Equal distances under equal heights give 1; where only one of
    the two varies, the result is 0.

    >>> round(cophenetic_correlation([[0], [1], [5]], [[0, 1, 1, 2], [2, 3, 4, 3]]), 2)
    0.97
    """
    items = as_items(data, metric)
    clades, size = Clades.checked(linkage, len(items)), len(items)
    if size < 3:
        return 1.0
    # Sums are taken around one pair's values, so that a constant leaves exactly nothing.
    origin = np.array([items.between(np.array([0]), np.array([1]))[0, 0], clades.heights[-1]])

    def moments(start: int, stop: int) -> Floats:
        sums, block = np.zeros(5), items.between(np.arange(start, stop), np.arange(start, size))
        for row, distances in enumerate(block, start):
            x = distances[row - start + 1 :] - origin[0]
            y = clades.heights[clades.shared_with(row)[row + 1 :]] - origin[1]
            sums += x.sum(), y.sum(), *(np.einsum("i,i", *two) for two in ((x, x), (y, y), (x, y)))
        return sums

    with items.threads():
        parts = each_span(moments, size, max(1, BLOCK_CELLS // size), "Comparing heights")
    x, y, xx, yy, xy = np.sum(parts, axis=0) / (size * (size - 1) / 2)
    deviations = np.sqrt(np.maximum([xx - x * x, yy - y * y], 0))
    if (flat := deviations <= 1e-12 * origin.max()).any():
        return float(flat[0])
    return float(np.clip((xy - x * y) / deviations.prod(), -1, 1))


def silhouette_widths(labels: Indices, rows: Indices, distances: Floats) -> Floats:
    """Return the silhouette of the items `rows`, given a column of distances from all items to each."""
    sizes, own = np.bincount(labels), (labels[rows], np.arange(len(rows)))
    if len(sizes) < 2:
        return np.zeros(len(rows))
    sums, others = membership(labels).T @ distances, sizes[labels[rows]] - 1
    inside = sums[own] / np.maximum(others, 1)
    sums[own] = np.inf
    sums /= sizes[:, None]
    outside = sums.min(axis=0)
    scale = np.maximum(inside, outside)
    return np.asarray(
        np.divide(outside - inside, scale, np.zeros(len(rows)), where=(others > 0) & (scale > 0))
    )


def centroids(points: Floats, labels: Indices) -> Floats:
    """Return the mean point of each numbered cluster."""
    return np.asarray(membership(labels).T @ points / np.bincount(labels)[:, None]) if len(points) else points


def medoids(items: Items, labels: Indices) -> Indices:
    """Return each numbered cluster's member with the least sum of squared distances to the others.

    Of members that tie, within rounding, it is the earliest.
    """
    costs = spreads(items, labels).squares
    best = np.flatnonzero(costs <= _least(costs, labels)[labels] * (1 + 1e-12))
    return best[np.unique(labels[best], return_index=True)[1]]


def _labelled(data: Any, labels: Iterable[Any], metric: Any) -> tuple[Items, Indices]:
    items, numbers = as_items(data, metric), number_clusters(labels)
    if len(items) != len(numbers):
        raise StrclustError(f"There are {len(numbers):,} labels for {len(items):,} items. Give one for each.")
    return items, numbers


def _least(values: Floats, labels: Indices) -> Floats:
    """Return the least value in each numbered cluster."""
    least = np.full(labels.max(initial=-1) + 1, np.inf)
    np.minimum.at(least, labels, values)
    return least
