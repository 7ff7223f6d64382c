"""DIANA, the divisive hierarchy of Kaufman and Rousseeuw.

A split costs the size of its splinter times that of the group, not the square of the group: each
item's sum of distances and its farthest partner are carried from split to split. So the whole
takes about quadratic time, even where items peel off one by one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.evaluation.items import Floats, Indices
from strclust.matrix.condensed import position
from strclust.runtime import progress
from strclust.runtime.jit import kernel

TIE = 1e-10  # Means closer than this share of the diameter are equal, and the earlier item is taken.
SHRINKAGE = 8  # Carried sums gather rounding: redo them when size x diameter has fallen by this factor.


class _Group(NamedTuple):
    items: Indices
    parent: int  # the split that made it
    side: int
    surveyed: float  # size x diameter, when the sums were last made afresh


def diana(distances: Floats, size: int) -> Floats:
    """Return the linkage, in which a clade's height is its diameter."""
    sums, reach, farthest = np.zeros(size), np.zeros(size), np.zeros(size, np.intp)
    home = np.zeros(size, np.intp)  # a number shared by the items of one group
    children, heights, sizes = np.empty((size, 2), np.intp), np.empty(size - 1), np.empty(size - 1)
    pending = [_Group(np.arange(size), -1, 0, 0.0)]
    _survey(distances, size, pending[0].items, sums, reach, farthest)

    with progress.task("Splitting", size - 1) as advance:
        for split in range(size - 1):
            # Groups split independently, so the order is free, and the heights are sorted at the end.
            items, parent, side, surveyed = pending.pop()
            diameter = _diameter(distances, size, items, home, reach, farthest)
            if len(items) * diameter * SHRINKAGE < surveyed:
                _survey(distances, size, items, sums, reach, farthest)
                surveyed = 0.0
            surveyed = surveyed or len(items) * diameter
            children[parent, side], heights[split], sizes[split] = size + split, diameter, len(items)

            leaves = np.zeros(len(items), np.bool_)
            _splinter(distances, size, items, sums, TIE * diameter, np.zeros(len(items)), leaves)
            splinter = items[leaves]
            home[splinter] = split + 1
            for side, part in enumerate((splinter, items[~leaves])):
                if len(part) > 1:
                    pending.append(_Group(part, split, side, surveyed))
                else:
                    children[split, side] = part[0]
            advance(1)

    order = np.lexsort((-np.arange(size - 1), heights))  # At one height, a clade comes before its parent.
    clades = np.concatenate((np.arange(size), size + np.argsort(order)))
    return np.column_stack((np.sort(clades[children[order]], axis=1), heights[order], sizes[order]))


@kernel
def _survey(
    distances: Floats, size: int, items: Indices, sums: Floats, reach: Floats, farthest: Indices
) -> None:
    """Find each member's sum of distances in the group, and its farthest partner."""
    for item in items:
        sums[item], reach[item] = 0.0, -1.0
    for at in range(len(items)):
        item = items[at]
        total, longest, partner = sums[item], reach[item], farthest[item]
        for later in range(at + 1, len(items)):
            other = items[later]
            distance = distances[position(size, item, other)]
            total += distance
            sums[other] += distance
            if distance > longest:
                longest, partner = distance, other
            if distance > reach[other]:
                reach[other], farthest[other] = distance, item
        sums[item], reach[item], farthest[item] = total, longest, partner


@kernel
def _diameter(
    distances: Floats, size: int, items: Indices, home: Indices, reach: Floats, farthest: Indices
) -> float:
    """Return the group's diameter. A reach to a partner who has left is still an upper bound."""
    diameter = 0.0
    for item in items:
        if home[farthest[item]] == home[item]:
            diameter = max(diameter, reach[item])
    for item in items:
        if reach[item] > diameter:
            longest = -1.0
            for other in items:
                distance = -1.0 if other == item else distances[position(size, item, other)]
                if distance > longest:
                    longest = distance
                    farthest[item] = other
            reach[item] = longest
            diameter = max(diameter, longest)
    return diameter


@kernel
def _splinter(
    distances: Floats,
    size: int,
    items: Indices,
    sums: Floats,
    tie: float,
    to_splinter: Floats,
    leaves: NDArray[np.bool_],
) -> None:
    """Mark the members that leave, and cut everyone's sum down to their own side."""
    count = len(items)
    for gone in range(count - 1):
        mover, best = -1, 0.0 if gone else -np.inf
        per_stayer, per_leaver = 1 / (count - gone - 1), 1 / max(gone, 1)
        for at in range(count):
            gain = (sums[items[at]] - to_splinter[at]) * per_stayer - to_splinter[at] * per_leaver
            if gain > best + tie and not leaves[at]:
                mover, best = at, gain
        if mover < 0:
            break
        leaves[mover] = True
        for at in range(count):
            if at != mover:
                to_splinter[at] += distances[position(size, items[mover], items[at])]
    for at in range(count):
        sums[items[at]] = to_splinter[at] if leaves[at] else sums[items[at]] - to_splinter[at]
