"""Merge the closest two groups, again and again. Nothing is assumed of the formula.

Each group knows its nearest among the later groups, or a lower bound on that distance, and searches its
row again only when that bound is the least of all, as in Müllner's generic algorithm. A second bound, for
all but the nearest, spares the search when many share one nearest.
"""

from typing import NamedTuple

import numpy as np

from strclust.clustering.forest import Forest, cell, fetch_ahead
from strclust.clustering.lance_williams import OWN, tabulated, to_union, to_union_by
from strclust.clustering.methods import Coefficients
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

ROUNDING = 1e-12  # of a merge's height: so far below 0, a distance is 0
UNKNOWN = -1


class Nearest(NamedTuple):
    """What each slot knows of the later ones."""

    partners: Indices  # the nearest, unless it is UNKNOWN
    least: Floats  # its distance, or else a lower bound
    floors: Floats  # a lower bound for the rest


def merge_in_turn(forest: Forest, method: int, coefficients: Coefficients) -> None:
    """Finish the tree. The `coefficients` count if the `method` is `OWN`."""
    slots, sizes, table = np.arange(len(forest)), forest.sizes, np.empty((0, 4))
    matrix = forest.distances, forest.bases
    nearest = Nearest(np.full(len(slots), UNKNOWN), np.zeros(len(slots)), np.zeros(len(slots)))
    for count in range(len(slots), 1, -1):
        i, j, height = _take_closest(*matrix, nearest, slots[:count])
        alive = slots[: count - 1]
        if method == OWN:
            table = tabulated(coefficients, int(sizes[i]), int(sizes[j]), sizes[alive[alive != j]])
        if not _merge(*matrix, sizes, nearest, alive, i, j, method, table):
            raise StrclustError(
                "These Lance-Williams coefficients make a distance negative, infinite or NaN. "
                "With a_i, a_j >= 0, g >= -min(a_i, a_j) and a_i + a_j + b >= 0, none is negative."
            )
        forest.join(j, i, height)


@subkernel
def _offer(nearest: Nearest, slot: int, later: int, distance: float) -> None:
    at = np.uint64(slot)
    if distance < nearest.floors[at]:
        nearest.floors[at] = max(distance, nearest.least[at])
        if distance < nearest.least[at]:
            nearest.partners[at], nearest.least[at] = later, distance


@subkernel
def _forget(nearest: Nearest, slot: int, bound: float) -> None:
    nearest.partners[slot], nearest.least[slot], nearest.floors[slot] = UNKNOWN, bound, bound


@kernel
def _take_closest(
    distances: Floats, bases: Indices, nearest: Nearest, alive: Indices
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
        _forget(nearest, i, np.inf)
        for other in later:
            _offer(nearest, i, other, distances[np.uint64(bases[i] + other)])
    for at in range(len(later)):
        alive[np.uint64(place + at)] = later[at]
    return i, nearest.partners[i], least


@kernel
def _merge(
    distances: Floats,
    bases: Indices,
    sizes: Indices,
    nearest: Nearest,
    alive: Indices,
    i: int,
    j: int,
    method: int,
    table: Floats,
) -> bool:
    """Put the union in slot j, and say whether its distances are all sound."""
    height, n_i, n_j, sound = nearest.least[i], sizes[i], sizes[j], True
    _forget(nearest, j, np.inf)
    for place, other in enumerate(alive):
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
