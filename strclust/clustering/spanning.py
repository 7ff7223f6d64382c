"""Single link, from the order in which Prim's spanning tree reaches the items: each clade is a run of it."""

import numpy as np

from strclust.clustering.forest import Forest, cell, fetch_ahead
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel

ITEMS_AT_ONCE = 1 << 10  # so that Ctrl-C is heard


def merge_along_tree(forest: Forest) -> None:
    """Make all the merges. Equal heights go in the order of the walk, which keeps every group connected."""
    size = len(forest)
    order, gaps = np.arange(size), np.full(size, np.inf)
    for start in range(1, size, ITEMS_AT_ONCE):
        _reach(forest.distances, forest.bases, start, min(start + ITEMS_AT_ONCE, size), order, gaps)
    other_end = list(range(size))  # of the run that ends or starts at a place
    for place in np.argsort(gaps, kind="stable")[:-1].tolist():
        first, last = other_end[place - 1], other_end[place]
        other_end[first], other_end[last] = last, first
        forest.join(order[first], order[place], gaps[place])


@kernel
def _reach(distances: Floats, bases: Indices, start: int, stop: int, order: Indices, gaps: Floats) -> None:
    """Fill these places, each with the item nearest to those before it. The rest stay in ascending order."""
    for place in range(start, stop):
        newest, rest, rest_gaps = order[place - 1], order[place:], gaps[place:]
        nearest, least = 0, np.inf
        for at in range(len(rest)):
            fetch_ahead(distances, bases, newest, rest, at)
            rest_gaps[at] = gap = min(rest_gaps[at], distances[cell(bases, newest, rest[at])])
            if gap < least:
                nearest, least = at, gap
        item = rest[nearest]
        for at in range(nearest):
            to, one = np.uint64(nearest - at), np.uint64(1)
            rest[to], rest_gaps[to] = rest[to - one], rest_gaps[to - one]
        rest[0], rest_gaps[0] = item, least
