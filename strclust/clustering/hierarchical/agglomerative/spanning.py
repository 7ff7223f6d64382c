"""Single link, from Borůvka's spanning tree: in each pass over the matrix, every group joins its nearest."""

from functools import partial

import numpy as np

from strclust.arrays.components import components
from strclust.clustering.hierarchical.agglomerative.forest import Forest, least_by_rows
from strclust.evaluation.items import Floats, Indices
from strclust.matrix.search.close_pairs import ClosePairs
from strclust.runtime.jit import kernel


def merge_along_tree(forest: Forest) -> None:
    """Make all the merges: the tree's edges, shortest first."""
    edges, parents = _spanning_tree(forest), list(range(len(forest)))

    def root(item: int) -> int:
        while parents[item] != item:
            parents[item] = item = parents[parents[item]]
        return item

    for height, *ends in sorted(zip(*(part.tolist() for part in (edges.distances, *edges[:2])), strict=True)):
        stay, go = map(root, ends)
        parents[go] = stay
        forest.join(stay, go, height)


def _spanning_tree(forest: Forest) -> ClosePairs:
    """Ties go to the earliest pair. As all groups agree on that, their edges make no cycle."""
    size, edges = len(forest), ClosePairs.joined([])
    while len(edges.rows) < size - 1:
        groups = components(size, edges.rows, edges.columns)
        least, codes = least_by_rows(partial(_nearest, forest.distances, forest.bases, groups), size)
        leaders = np.flatnonzero(groups == np.arange(size))
        codes, firsts = np.unique(codes[leaders], return_index=True)
        edges = ClosePairs.joined([edges, ClosePairs(codes // size, codes % size, least[leaders[firsts]])])
    return edges


@kernel
def _nearest(
    distances: Floats, bases: Indices, groups: Indices, first: int, step: int, least: Floats, codes: Indices
) -> None:
    """Note each group's shortest edge to another, among every `step`-th row."""
    size = len(groups)
    for row in range(first, size, step):
        own, base = groups[row], bases[row]
        bound = least[own]
        for other in range(row + 1, size):
            distance, group = distances[np.uint64(base + other)], groups[np.uint64(other)]
            # One branch, which is seldom taken.
            if (distance < max(bound, least[np.uint64(group)])) & (group != own):
                if distance < bound:
                    bound, least[own], codes[own] = distance, distance, row * size + other
                if distance < least[group]:
                    least[group], codes[group] = distance, row * size + other
