"""The neighbourhood: a move takes one unit to another group, and leaves no group empty or in pieces."""

import numpy as np

from strclust.runtime.jit import subkernel
from strclust.tabu.contiguity import stays_connected
from strclust.tabu.problem import Problem
from strclust.tabu.state import Flag, State, Whole

FARTHER = 8  # how many of the next nearest groups a unit's last choice may be: reach against time


@subkernel
def list_moves(problem: Problem, state: State, first: Whole, last: int, everywhere: Flag) -> int:
    """List the moves of the units `order[first:last]` from place 1 on, and return where they end.

    They lead to the groups next door if groups are contiguous, else to the near ones, or
    `everywhere` that could be no less compact.
    """
    units, targets, links, end = state.moves.units, state.moves.targets, problem.links, 1
    noise = 0.0
    for amount in problem.noise:
        noise += amount
    for unit in state.order[first:last]:
        source, start = state.labels[unit], end
        if state.groups.sizes[source] == 1:
            continue
        if problem.contiguous:
            for neighbour in links.ends[links.starts[unit] : links.starts[unit + 1]]:
                target = state.labels[np.uintp(neighbour)]
                if target != source:
                    known = False
                    for move in range(start, end):
                        known |= targets[move] == target
                    if not known:
                        units[end], targets[end] = unit, target
                        end += 1
        elif everywhere:
            # Leaving saves at most twice the gap to a centre, and joining costs at least half of it.
            limit = 4 * _gap(problem, state, unit, source) + 2 * noise if problem.compact else np.inf
            for group in range(problem.k):
                if group != source and _gap(problem, state, unit, group) <= limit:
                    units[end], targets[end] = unit, group
                    end += 1
        else:
            for group in state.near[unit]:
                units[end], targets[end] = unit, group
                end += group != source
    return end


@subkernel
def is_allowed(problem: Problem, state: State, unit: int, target: int) -> bool:
    """Return whether a listed move, perhaps a stale one, can be made."""
    source, links = state.labels[unit], problem.links
    if source == target or state.groups.sizes[source] == 1:
        return False
    if not problem.contiguous:
        return True
    for neighbour in links.ends[links.starts[unit] : links.starts[unit + 1]]:
        if state.labels[neighbour] == target:
            return stays_connected(links, state.labels, unit, state.scratch)
    return False


@subkernel
def find_near_groups(problem: Problem, state: State) -> None:
    """Note, for each unit, the other groups whose centres are nearest, in order.

    The last is a farther one that differs from unit to unit, so that in a crowd of centres none is cut off.
    """
    near, width = state.near, state.near.shape[1]
    gaps, groups = state.moves.outcomes.reshape(-1), state.moves.targets  # The moves are stale by now.
    for unit in range(len(near) if width and not problem.contiguous else 0):
        last = min(problem.k - 2, width - 1 + unit % FARTHER)
        for slot in range(last + 1):
            gaps[slot] = np.inf
        for group in range(problem.k):
            gap = _gap(problem, state, unit, group)
            if gap < gaps[last] and group != state.labels[unit]:
                slot = last
                while slot and gap < gaps[slot - 1]:
                    gaps[slot], groups[slot] = gaps[slot - 1], groups[slot - 1]
                    slot -= 1
                gaps[slot], groups[slot] = gap, group
        for slot in range(width):
            near[unit, slot] = groups[slot if slot < width - 1 else last]


@subkernel
def shortlist(state: State, count: int) -> None:
    """Bring the `count` most promising units to the front of `order` (quickselect)."""
    order, promise, low, high = state.order, state.promise, 0, len(state.order) - 1
    while low < count <= high:
        pivot, left, right = promise[order[(low + high) // 2]], low, high
        while left <= right:
            while promise[order[left]] < pivot:
                left += 1
            while promise[order[right]] > pivot:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                left, right = left + 1, right - 1
        low, high = (low, right) if count <= right else (left, high)


@subkernel(forceinline=True)
def _gap(problem: Problem, state: State, unit: int, group: int) -> float:
    """Return the squared distance to a group's centroid, or else the distance to its medoid."""
    here, there, gap = np.uintp(unit), np.uintp(group), 0.0
    if not problem.dimensions:
        gap = problem.distances[state.groups.medoids[there], here]
    for column in range(np.uintp(problem.dimensions)):
        gap += (problem.features[here, column] - state.groups.means[there, column]) ** 2
    return gap
