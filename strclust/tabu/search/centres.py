"""Distances to the centres of all groups at once, and the groups that are near each unit."""

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import subkernel
from strclust.tabu.search.problem import Problem
from strclust.tabu.search.state import FREE, LEAVING, State, Whole, shared

FARTHER = 8  # how many of the next nearest groups a unit's last choice may be: reach against time
DRIFT = 1.25  # how much farther than its last choice a unit first looks: fewer to sort against second looks
SIDE_BY_SIDE = 16  # From this many centres, and more than dimensions, they fill the processor's lanes best.


@shared
def find_near_groups(problem: Problem, state: State) -> None:
    """Note, for each unit, the other groups whose centres are nearest, in order.

    The last is a farther one that differs from unit to unit, so that in a crowd of centres none is cut off.
    """
    near, width, gaps = state.near, state.near.shape[1], state.gaps[0]
    groups = state.moves.targets  # The moves are stale by now.
    for unit in range(len(near) if width and not problem.contiguous else 0):
        last, own = min(problem.k - 2, width - 1 + unit % FARTHER), state.labels[unit]
        measure_gaps(problem, state, unit)
        limit, count = DRIFT * gaps[near[unit, width - 1]], 0
        while count <= last:
            count = 0
            for group in range(problem.k):
                groups[np.uintp(count)] = group
                count += (gaps[group] <= limit) & (group != own)
            limit = np.inf
        for at in range(1, count):
            group, slot = groups[at], min(at, last + 1)
            while slot and gaps[np.uintp(group)] < gaps[np.uintp(groups[np.uintp(slot - 1)])]:
                groups[np.uintp(slot)] = groups[np.uintp(slot - 1)]
                slot -= 1
            groups[np.uintp(slot)] = group
        for slot in range(width):
            near[unit, slot] = groups[slot if slot < width - 1 else last]


@shared
def measure_gaps(problem: Problem, state: State, unit: int) -> None:
    """Fill `gaps[0]` with the squared distance to each centroid, or else the distance to each medoid."""
    if problem.dimensions:
        _squares_to_all(
            problem.features[unit, : problem.dimensions], state.groups.means, state.groups.axes, state.gaps[0]
        )
    else:
        for group in range(problem.k):
            state.gaps[0, group] = problem.distances[np.uintp(state.groups.medoids[group]), np.uintp(unit)]


@subkernel(forceinline=True)
def separation_gained(problem: Problem, state: State, source: Whole, group: Whole, side: int) -> float:
    """Return how much farther from the other centres that of `group` goes. The source's has gone first."""
    k, dimensions, means, medoids = problem.k, problem.dimensions, state.groups.means, state.groups.medoids
    if dimensions:
        for row in range(2):
            centre = means[group if row else k + side, :dimensions]
            _squares_to_all(centre, means, state.groups.axes, state.gaps[row])
            if source != FREE:
                state.gaps[row, source] = squared_distance(centre, means[k + LEAVING])
            state.gaps[row, group] = 0.0
        return _growth(state.gaps[0], state.gaps[1])
    gain, new, old = 0.0, problem.distances[medoids[k + side]], problem.distances[medoids[group]]
    for each in range(k if medoids[k + side] != medoids[group] else 0):
        if each != group:
            other = medoids[k + LEAVING if each == source else each]
            gain = gain + new[other] - old[other]
    return gain


@subkernel(forceinline=True, fastmath={"reassoc"})
def squared_distance(one: Floats, other: Floats) -> float:
    total = 0.0
    for column in range(len(one)):
        step = one[column] - other[column]
        total += step * step
    return total


@shared
def _squares_to_all(point: Floats, means: Floats, axes: Floats, squares: Floats) -> None:
    if len(squares) < max(SIDE_BY_SIDE, len(point)):
        for group in range(len(squares)):
            squares[group] = squared_distance(point, means[group])
        return
    for group in range(len(squares)):
        squares[group] = 0.0
    for column in range(len(point)):
        here, axis = point[column], axes[column]
        for group in range(len(squares)):
            squares[group] += (here - axis[group]) * (here - axis[group])


@subkernel(forceinline=True, fastmath={"reassoc"})
def _growth(new: Floats, old: Floats) -> float:
    total = 0.0
    for group in range(len(new)):
        total += np.sqrt(new[group]) - np.sqrt(old[group])
    return total
