"""Merge the closest two groups, again and again. Nothing is assumed of the formula.

Each group knows its nearest among the later groups, or a lower bound on that distance, and searches its
row again only when that bound is the least of all, as in Müllner's generic algorithm. A second bound, for
all but the nearest, spares the search when many share one nearest.

A merge mostly waits on memory, for the distances that lie down a column, so two threads share it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
from strclust.runtime import lockstep
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.threads import each_span

ROUNDING = 1e-12  # of a merge's height: so far below 0, a distance is 0
UNKNOWN = -1
ROWS_AT_ONCE = 512  # to a thread, in the first search
FEWEST_SHARED = 2000  # groups that are worth a second thread


class Nearest(NamedTuple):
    """What each slot knows of the later ones. The last entries are the union's, from each part of a merge."""

    partners: Indices  # the nearest, unless it is UNKNOWN
    least: Floats  # its distance, or else a lower bound
    floors: Floats  # a lower bound for the rest


class Work(NamedTuple):
    """What the threads of a merge share."""

    distances: Floats
    bases: Indices
    sizes: Indices
    slots: Indices  # those that are alive come first
    nearest: Nearest
    method: int
    merge: Indices  # the slots i and j, and how many are left alive
    sound: NDArray[np.bool_]  # for each part, whether its distances were


def merge_in_turn(forest: Forest, method: int, coefficients: Coefficients) -> None:
    """Finish the tree. The `coefficients` count if the `method` is `OWN`."""
    size, sizes, varying = len(forest), forest.sizes, callable(coefficients)
    slots, entries, matrix = np.arange(size), size + lockstep.PARTS, (forest.distances, forest.bases)
    nearest = Nearest(np.full(entries, UNKNOWN), np.zeros(entries), np.zeros(entries))
    work = Work(
        *matrix, sizes, slots, nearest, method, np.zeros(3, np.intp), np.ones(lockstep.PARTS, np.bool_)
    )
    fixed = tabulated(coefficients, 1, 1, sizes[:1]) if method == OWN and not varying else np.empty((0, 4))
    each_span(partial(_search_rows, work), size, ROWS_AT_ONCE)

    def lead(board: lockstep.Board) -> None:
        for count in range(size - 1, 0, -1):
            i, j, height = _take_closest(*matrix, nearest, slots[: count + 1])
            alive, table = slots[:count], fixed
            if varying:
                table = tabulated(coefficients, int(sizes[i]), int(sizes[j]), sizes[alive[alive != j]])
            if not _merge(board, work, table, i, j, count):
                raise StrclustError(
                    "These Lance-Williams coefficients make a distance negative, infinite or NaN. "
                    "With a_i, a_j >= 0, g >= -min(a_i, a_j) and a_i + a_j + b >= 0, none is negative."
                )
            forest.join(j, i, height)

    # A helper would mostly spin while the user's function runs.
    shared = size >= FEWEST_SHARED and not varying
    lockstep.with_helper(lead, partial(_assist, work, fixed) if shared else None)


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


@subkernel
def _search(distances: Floats, bases: Indices, nearest: Nearest, slot: int, later: Indices) -> None:
    _forget(nearest, slot, np.inf)
    for other in later:
        _offer(nearest, slot, other, distances[np.uint64(bases[slot] + other)])


@kernel
def _search_rows(work: Work, start: int, stop: int) -> None:
    for slot in range(start, stop):
        _search(work.distances, work.bases, work.nearest, slot, work.slots[slot + 1 :])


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
        _search(distances, bases, nearest, i, later)
    for at in range(len(later)):
        alive[np.uint64(place + at)] = later[at]
    return i, nearest.partners[i], least


@kernel
def _merge(board: lockstep.Board, work: Work, table: Floats, i: int, j: int, count: int) -> bool:
    """Put the union in slot j, and say whether its distances are all sound."""
    nearest, sound = work.nearest, True
    work.merge[0], work.merge[1], work.merge[2] = i, j, count
    lockstep.issue(board)
    lockstep.await_step(board, _take_parts(board, work, table))
    _forget(nearest, j, np.inf)
    for part in range(lockstep.PARTS):
        entry = len(work.slots) + part
        _offer(nearest, j, nearest.partners[entry], nearest.least[entry])
        _offer(nearest, j, UNKNOWN, nearest.floors[entry])
        sound &= work.sound[part]
    return sound


@kernel
def _assist(work: Work, table: Floats, board: lockstep.Board) -> None:
    while lockstep.wanted(board):
        _take_parts(board, work, table)


@subkernel
def _take_parts(board: lockstep.Board, work: Work, table: Floats) -> int:
    """Do the parts that nobody has claimed, and return how many they were."""
    taken = 0
    while True:
        part = lockstep.claim(board)
        if part == lockstep.NO_PART:
            return taken
        work.sound[part] = _merge_part(work, table, part)
        lockstep.finish(board)
        taken += 1


@subkernel
def _merge_part(work: Work, table: Floats, part: int) -> bool:
    """Work out the union's distances to one run of the groups. No other part writes what this one reads."""
    distances, bases, sizes, slots, nearest, method, (i, j, count), _ = work
    alive, entry = slots[:count], len(slots) + part
    height, n_i, n_j, sound = nearest.least[i], sizes[i], sizes[j], True
    _forget(nearest, entry, np.inf)
    for place in range(count * part // lockstep.PARTS, count * (part + 1) // lockstep.PARTS):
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
        _offer(nearest, other if other < j else entry, max(other, j), distance)
    return sound
