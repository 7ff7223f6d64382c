"""Merge in rounds, on all cores: every two groups that are each other's nearest, at once.

This is reciprocal agglomerative clustering. Under a reducible method each such pair is in the tree, whatever
is merged first. A round rewrites the rows in order, where merging pair by pair would walk down columns and
wait on memory.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from strclust.clustering.hierarchical.agglomerative.forest import Forest, cell, fetch_ahead, least_by_rows
from strclust.clustering.hierarchical.agglomerative.lance_williams import to_union
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.prefetch import prefetch
from strclust.runtime.threads import each_span

# With fewer than one pair for so many groups, or fewer groups, a round costs more than merging in turn.
GROUPS_A_PAIR, FEWEST_GROUPS = 25, 200
PAIRS_AT_ONCE = 128


class Round(NamedTuple):
    """The pairs to merge. `stay` ascends, and each is an earlier slot than its partner in `go`."""

    method: int
    stay: Indices
    go: Indices
    heights: Floats
    kept: Indices  # every slot but those that go


def merge_in_rounds(forest: Forest, method: int) -> None:
    """Merge for as long as enough groups pair off."""
    slots = np.arange(len(forest))
    pairs = Round(method, slots[:0], slots[:0], np.empty(0), slots)
    while len(forest) >= FEWEST_GROUPS:
        least, nearest = _merge(forest, pairs)
        slots = np.arange(len(forest))
        stay = np.flatnonzero((nearest[nearest] == slots) & (slots < nearest))
        if len(stay) * GROUPS_A_PAIR < len(forest):
            return
        pairs = Round(method, stay, nearest[stay], least[stay], np.delete(slots, nearest[stay]))


def _merge(forest: Forest, pairs: Round) -> tuple[Floats, Indices]:
    """Merge the pairs, and return each new group's least distance and the slot at that distance."""
    matrix = forest.distances, forest.bases, forest.sizes
    order = np.argsort(pairs.go)  # so that one pair after another reads the same cache lines of its column
    each_span(lambda start, stop: _merge_rows(*matrix, pairs, order[start:stop]), len(order), PAIRS_AT_ONCE)
    least, codes = least_by_rows(partial(_merge_columns, *matrix, pairs), len(pairs.kept))
    for merge in zip(pairs.stay.tolist(), pairs.go.tolist(), pairs.heights.tolist(), strict=True):
        forest.join(*merge)
    forest.close_up(pairs.kept)
    return least, codes ^ np.arange(len(codes))


@kernel
def _merge_rows(distances: Floats, bases: Indices, sizes: Indices, pairs: Round, chosen: Indices) -> None:
    """Give each chosen union its distance to every member of a later group. No two share a cell."""
    for pair in chosen:
        i, j, height = pairs.stay[pair], pairs.go[pair], pairs.heights[pair]
        base, n_i, n_j = bases[i], sizes[i], sizes[j]
        for others in (pairs.kept[np.searchsorted(pairs.kept, i) + 1 :], pairs.go[pair + 1 :]):
            for place, other in enumerate(others):
                fetch_ahead(distances, bases, j, others, place)
                at, from_j = np.uint64(base + other), distances[cell(bases, j, other)]
                distances[at] = to_union(pairs.method, distances[at], from_j, height, n_i, n_j, sizes[other])


@kernel
def _merge_columns(
    distances: Floats,
    bases: Indices,
    sizes: Indices,
    pairs: Round,
    first: int,
    step: int,
    least: Floats,
    codes: Indices,
) -> None:
    """In every `step`-th kept row, merge the later pairs and close the gaps; note the least distances."""
    for row in range(first, len(pairs.kept), step):
        slot = pairs.kept[row]
        base, size, passed = bases[slot], sizes[slot], np.searchsorted(pairs.stay, slot + 1)
        if passed and pairs.stay[passed - 1] == slot:
            size += sizes[pairs.go[passed - 1]]
        for pair in range(passed, len(pairs.stay)):
            i, j = pairs.stay[pair], pairs.go[pair]
            at, from_j = np.uint64(base + i), distances[np.uint64(base + j)]
            distances[at] = to_union(
                pairs.method, distances[at], from_j, pairs.heights[pair], sizes[i], sizes[j], size
            )
        closed, next_base = distances[base + slot + 1 :], bases[pairs.kept[min(row + step, len(least) - 1)]]
        own, own_code, later_least = least[row], codes[row], least[row + 1 :]
        for column, other in enumerate(pairs.kept[row + 1 :]):
            prefetch(distances, next_base + other)
            at = np.uint64(column)
            closed[at] = distance = distances[np.uint64(base + other)]
            if distance <= max(own, later_least[at]):
                later = row + 1 + column
                own, own_code = _nearer(own, own_code, distance, row ^ later)
                least[later], codes[later] = _nearer(least[later], codes[later], distance, row ^ later)
        least[row], codes[row] = own, own_code


@subkernel
def _nearer(least: float, code: int, distance: float, new_code: int) -> tuple[float, int]:
    """A tie goes to the least code, which is the exclusive or of the two slots.

    Both ends agree on that, so copies pair off, where they would all choose the first of them.
    """
    nearer = distance < least or (distance == least and new_code < code)
    return (distance, new_code) if nearer else (least, code)
