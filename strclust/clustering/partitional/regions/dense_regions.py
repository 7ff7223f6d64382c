"""Dense regions in a graph of close pairs: what density, grid and threshold have in common."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
lazy from sklearn.neighbors import NearestNeighbors

from strclust.arrays.components import components
from strclust.arrays.labels import number_clusters
from strclust.clustering.partitional.regions.dense_spots import DenseSpots, find_dense_spots
from strclust.evaluation.items import Floats, Indices, Items, Points, Strings
from strclust.matrix.search.close_pairs import ClosePairs
from strclust.metrics import SameSignature
from strclust.metrics import base as metrics
from strclust.runtime import memory
from strclust.runtime.threads import each_span, openmp_threads

type Marks = NDArray[np.bool_]

ROUNDING = 1 + 1e-12  # A distance that rounding alone puts past the radius is within it.
BYTES_A_PAIR = 80
POINTS_AT_ONCE = 1 << 11
PROBES = 50  # items whose neighbours are counted, to foresee the size of the graph


class Regions(NamedTuple):
    labels: Indices
    noise: Marks


def close_pairs(items: Items, radius: float, seed: int) -> ClosePairs:
    """Return each pair within `radius` once."""
    if len(items) < 2 or _all_apart(items, radius):
        return ClosePairs.joined([])
    probes = np.linspace(0, len(items) - 1, min(PROBES, len(items)), dtype=np.intp)
    degree = sum(items.scan(lambda _, block: int(np.sum(block <= radius)), columns=probes)) / len(probes)
    what = f"The graph of about {degree * len(items) / 2:,.0f} pairs within a distance of {radius:g}"
    memory.require(
        BYTES_A_PAIR * degree * len(items), what, "Give a smaller radius, or use kmedoids or dedupe."
    )

    if isinstance(items, Strings):
        return items.pairs_within(min(radius, 1e300), seed)
    if (tree := items.tree()) is not None:
        return _by_tree(tree, radius * ROUNDING)
    if isinstance(items, Points):
        centred = items.points - items.points.mean(axis=0)
        search = NearestNeighbors(radius=radius * ROUNDING).fit(centred)
        with openmp_threads():
            graph = search.radius_neighbors_graph(mode="distance").tocoo()
        return ClosePairs(graph.row, graph.col, graph.data).where(graph.row < graph.col)
    everyone = np.arange(len(items))

    def close(rows: Indices, block: Floats) -> ClosePairs:
        return ClosePairs.marked(
            (block <= radius * ROUNDING) & (rows[:, None] < everyone), block, rows, everyone
        )

    return ClosePairs.joined(items.scan(close))


def _by_tree(tree: KDTree, radius: float) -> ClosePairs:

    def close(start: int, stop: int) -> ClosePairs:
        rows = tree.indices[start:stop]  # These lie together, in the tree's own order.
        found = KDTree(tree.data[rows]).sparse_distance_matrix(tree, radius, output_type="ndarray")
        return ClosePairs(rows[found["i"]], found["j"], found["v"]).where(rows[found["i"]] < found["j"])

    return ClosePairs.joined(each_span(close, tree.n, POINTS_AT_ONCE))


def enough_pairs(items: Items, radius: float, min_size: int, seed: int) -> DenseSpots:
    """Return the pairs within `radius`, but for those that a spot makes needless."""
    if _all_apart(items, radius):
        return DenseSpots(ClosePairs.joined([]), np.zeros(len(items), bool))
    reach = radius + metrics.ROUNDING if isinstance(items, Strings) else radius * ROUNDING
    spots = find_dense_spots(items, reach, min_size, seed)
    rest = np.flatnonzero(~spots.members)
    found = close_pairs(items if len(rest) == len(items) else items.take(rest), radius, seed)
    found = ClosePairs(rest[found.rows], rest[found.columns], found.distances)
    return spots._replace(pairs=ClosePairs.joined([spots.pairs, found]))


def _all_apart(items: Items, radius: float) -> bool:
    """Strings of one signature are already one item."""
    return isinstance(items, Strings) and isinstance(items.metric, SameSignature) and radius < 1


def within(pairs: ClosePairs, radius: float) -> ClosePairs:
    """Return the pairs that are no further apart than `radius`."""
    return pairs.where(pairs.distances <= radius * ROUNDING)


def join(pairs: ClosePairs, dense: Marks) -> Regions:
    """Join dense neighbours. Any other node goes with its nearest dense neighbour, or is noise and alone."""
    inner = dense[pairs.rows] & dense[pairs.columns]
    labels = components(len(dense), *(ends[inner].astype(np.int64, copy=False) for ends in pairs[:2]))
    edges = pairs.where(dense[pairs.rows] != dense[pairs.columns]).mirrored()
    border = edges.where(dense[edges.columns]).nearest(1)
    labels[border.rows] = labels[border.columns]
    noise = ~dense
    noise[border.rows] = False
    return Regions(number_clusters(labels), noise)
