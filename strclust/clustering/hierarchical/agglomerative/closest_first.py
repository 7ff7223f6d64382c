"""Merge the closest two groups, again and again. Nothing is assumed of the formula.

Each group knows its nearest among the later groups, or a lower bound on that distance, and searches its
row again only when that bound is the least of all, as in Müllner's generic algorithm. A second bound, for
all but the nearest, spares the search when many share one nearest.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from strclust.clustering.hierarchical.agglomerative.forest import Forest, cell, fetch_ahead
from strclust.clustering.hierarchical.agglomerative.lance_williams import (
    OWN,
    tabulated,
    to_union,
    to_union_by,
)
from strclust.clustering.methods import Coefficients
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.threads import each_span

ROUNDING = 1e-12  # of a merge's height: so far below 0, a distance is 0
UNKNOWN = -1
ROWS_AT_ONCE = 512  # to a thread, in the first search


class LaterNearest(NamedTuple):
    """What each slot knows of the later ones."""

    partners: Indices  # the nearest, unless it is UNKNOWN
    least: Floats  # its distance, or else a lower bound
    floors: Floats  # a lower bound for the rest


def merge_in_turn(forest: Forest, method: int, coefficients: Coefficients) -> None:
    """Finish the tree. The `coefficients` count if the `method` is `OWN`."""
    size, sizes, varying = len(forest), forest.sizes, callable(coefficients)
    slots = np.arange(size)  # Those that are alive come first.
    nearest = LaterNearest(np.full(size, UNKNOWN), np.zeros(size), np.zeros(size))
    state = forest.distances, forest.bases, nearest
    table = tabulated(coefficients, 1, 1, sizes[:1]) if method == OWN and not varying else np.empty((0, 4))
    each_span(partial(_search_rows, *state, slots), size, ROWS_AT_ONCE)
    for count in range(size - 1, 0, -1):
        i, j, height = _take_closest(*state, slots[: count + 1])
        alive = slots[:count]
        if varying:
            table = tabulated(coefficients, int(sizes[i]), int(sizes[j]), sizes[alive[alive != j]])
        if not _merge(*state, alive, sizes, method, table, i, j):
            raise StrclustError(
                "These Lance-Williams coefficients make a distance negative, infinite or NaN. "
                "With a_i, a_j >= 0, g >= -min(a_i, a_j) and a_i + a_j + b >= 0, none is negative."
            )
        forest.join(j, i, height)


@subkernel
def _offer(nearest: LaterNearest, slot: int, later: int, distance: float) -> None:
    at = np.uint64(slot)
    if distance < nearest.floors[at]:
        nearest.floors[at] = max(distance, nearest.least[at])
        if distance < nearest.least[at]:
            nearest.partners[at], nearest.least[at] = later, distance


@subkernel
def _forget(nearest: LaterNearest, slot: int, bound: float) -> None:
    nearest.partners[slot], nearest.least[slot], nearest.floors[slot] = UNKNOWN, bound, bound


@subkernel
def _search(distances: Floats, bases: Indices, nearest: LaterNearest, slot: int, later: Indices) -> None:
    _forget(nearest, slot, np.inf)
    for other in later:
        _offer(nearest, slot, other, distances[np.uint64(bases[slot] + other)])


@kernel
def _search_rows(
    distances: Floats, bases: Indices, nearest: LaterNearest, slots: Indices, start: int, stop: int
) -> None:
    for slot in range(start, stop):
        _search(distances, bases, nearest, slot, slots[slot + 1 :])


@kernel
def _take_closest(
    distances: Floats, bases: Indices, nearest: LaterNearest, alive: Indices
) -> tuple[int, int, float]:
    """Return the closest slots i < j and their distance. Those after i in `alive` move up over it."""
    while True:
        place, least = 0, np.inf
        for at in range(len(alive) - 1):
            if nearest.least[np.uint64(alive[at])] < least:
                place, least = at, nearest.least[alive[at]]
        i, later = alive[place], alive[place + 1 :]
        if nearest.partners[i] != UNKNOWN:
            break
        _search(distances, bases, nearest, i, later)
    for at in range(len(later)):
        alive[np.uint64(place + at)] = later[at]
    return i, nearest.partners[i], least


@kernel
def _merge(
    distances: Floats,
    bases: Indices,
    nearest: LaterNearest,
    alive: Indices,
    sizes: Indices,
    method: int,
    table: Floats,
    i: int,
    j: int,
) -> bool:
    """Put the union in slot j, and say whether its distances are all sound."""
    height, n_i, n_j, sound = nearest.least[i], sizes[i], sizes[j], True
    _forget(nearest, j, np.inf)
    for place in range(len(alive)):
        other = alive[np.uint64(place)]
        if other < j:
            fetch_ahead(distances, bases, i, alive, place)
            fetch_ahead(distances, bases, j, alive, place)
        if other == j:
            continue
        at, from_i, n_l = cell(bases, j, other), distances[cell(bases, i, other)], sizes[np.uint64(other)]
        if method == OWN:
            distance = to_union_by(table[min(n_l, len(table) - 1)], from_i, distances[at], height)
        else:
            distance = to_union(method, from_i, distances[at], height, n_i, n_j, n_l)
        sound &= -ROUNDING * height <= distance < np.inf
        distances[at] = distance = max(distance, 0.0)
        if nearest.partners[np.uint64(other)] in (i, j):
            _forget(nearest, other, nearest.floors[other])
        _offer(nearest, min(other, j), max(other, j), distance)
    return sound
