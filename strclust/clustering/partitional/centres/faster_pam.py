"""The swap search of FasterPAM (Schubert and Rousseeuw, 2021).

One read of a candidate's row prices its swap with every medoid, and a good swap is made at once.
"""

import numpy as np
from numpy.typing import NDArray

from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

type SquareDistances = NDArray[np.float32]

LEAST_GAIN = 1e-12  # of the cost; a smaller one could be rounding, and swap to and fro for ever


def faster_pam(
    table: SquareDistances, weights: Floats, k: int, random: np.random.Generator
) -> tuple[float, Indices]:
    """Return the cost and the medoids of one search, given the square table of distances."""
    size = len(table)
    if k == 1:
        costs = np.einsum("ij,j->i", table, weights)
        return float(costs.min()), costs.argmin(keepdims=True)
    medoids, gaps = np.empty(k, np.intp), np.empty((2, size), np.float32)
    _seed(table, weights, random.random(k), medoids, gaps[0])
    owners, found, losses = np.empty((2, size), np.intp), np.empty(size, np.intp), np.empty((2, k))
    _swap(table, weights, medoids, owners[0], owners[1], gaps[0], gaps[1], found, losses[0], losses[1])
    return float(weights @ gaps[0]), medoids


@kernel
def _seed(
    table: SquareDistances, weights: Floats, draws: Floats, medoids: Indices, gaps: SquareDistances
) -> None:
    """Draw each medoid with a chance that grows with its distance from those before."""
    for item in range(len(table)):
        gaps[item] = 1
    for at in range(len(medoids)):
        left = 0.0
        for item in range(len(table)):
            left += weights[item] * gaps[item]
        left *= draws[at]
        chosen = 0
        for item in range(len(table)):
            if gaps[item] > 0:
                chosen = item
                left -= weights[item] * gaps[item]
                if left < 0:
                    break
        medoids[at] = chosen
        for item in range(len(table)):
            gaps[item] = min(gaps[item], table[chosen, item]) if at else table[chosen, item]


@kernel
def _swap(
    table: SquareDistances,
    weights: Floats,
    medoids: Indices,
    first: Indices,  # each item's nearest medoid,
    second: Indices,  # its next nearest,
    near: SquareDistances,  # and its distances to those two
    far: SquareDistances,
    found: Indices,
    removal: Floats,  # what the loss of each medoid would cost
    change: Floats,
) -> None:
    size = len(table)
    for item in range(size):
        first[item], second[item], near[item], far[item] = _two_nearest(table[item], medoids)
    cost, candidate, idle = _removal_costs(weights, first, near, far, removal), -1, 0
    while idle < size:
        candidate, idle = (candidate + 1) % size, idle + 1
        if medoids[first[candidate]] == candidate:
            continue
        # Only the few items that the candidate would serve first or second matter: list them, branch-free.
        row, count = table[candidate], np.uintp(0)
        for item in range(size):
            found[count] = item
            count += np.uintp(row[item] < far[item])
        shared = 0.0
        for at in range(len(medoids)):
            change[at] = removal[at]
        for item in found[:count]:
            distance = np.float64(row[item])
            shared += weights[item] * min(distance - near[item], 0.0)
            change[first[item]] += weights[item] * (max(distance, near[item]) - far[item])
        leaving = 0
        for at in range(len(medoids)):
            if change[at] < change[leaving]:
                leaving = at
        if change[leaving] + shared >= -LEAST_GAIN * (cost + removal[leaving]):
            continue

        medoids[leaving], idle = candidate, 0
        for item in range(size):
            if first[item] == leaving or second[item] == leaving:
                first[item], second[item], near[item], far[item] = _two_nearest(table[item], medoids)
            elif row[item] < near[item]:
                first[item], second[item], near[item], far[item] = leaving, first[item], row[item], near[item]
            elif row[item] < far[item]:
                second[item], far[item] = leaving, row[item]
        cost = _removal_costs(weights, first, near, far, removal)


@subkernel
def _two_nearest(row: SquareDistances, medoids: Indices) -> tuple[int, int, float, float]:
    first, second, near, far = 0, 0, np.inf, np.inf
    for at in range(len(medoids)):
        distance = row[medoids[at]]
        if distance < near:
            first, second, near, far = at, first, distance, near
        elif distance < far:
            second, far = at, distance
    return first, second, near, far


@subkernel
def _removal_costs(
    weights: Floats, first: Indices, near: SquareDistances, far: SquareDistances, removal: Floats
) -> float:
    """Fill `removal`, and return the present cost."""
    cost = 0.0
    for at in range(len(removal)):
        removal[at] = 0.0
    for item in range(len(first)):
        removal[first[item]] += weights[item] * (np.float64(far[item]) - near[item])
        cost += weights[item] * near[item]
    return cost
