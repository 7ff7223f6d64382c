"""The neighbourhood: a move takes one unit to another group, and leaves no group empty or in pieces."""

import numpy as np

from strclust.runtime.jit import subkernel
from strclust.tabu.search.centres import measure_gaps
from strclust.tabu.search.contiguity import stays_connected
from strclust.tabu.search.problem import Problem
from strclust.tabu.search.state import Flag, State, Whole, shared


@shared
def list_moves(problem: Problem, state: State, first: Whole, last: int, everywhere: Flag) -> int:
    """List the moves of the units `order[first:last]` from place 1 on, and return where they end.

    They lead to the groups next door if groups are contiguous, else to the near ones, or
    `everywhere` that could be no less compact and cut no more links.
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
            _rule_out(problem, state, unit, noise)
            for group in range(problem.k):
                units[end], targets[end] = unit, group
                end += group != source and state.gaps[1, group] == 0
        else:
            for group in state.near[unit]:
                units[end], targets[end] = unit, group
                end += group != source
    return end


@subkernel(forceinline=True)
def _rule_out(problem: Problem, state: State, unit: int, noise: float) -> None:
    """Mark in `gaps[1]` the groups that a unit cannot join without worsening some objective."""
    gaps, barred, links, source = state.gaps[0], state.gaps[1], problem.links, state.labels[unit]
    first, last = (links.starts[unit], links.starts[unit + 1]) if len(links.starts) else (0, 0)
    held = False  # A unit with a link inside its group must find one in the next.
    for neighbour in links.ends[first:last]:
        held |= state.labels[neighbour] == source
    for group in range(problem.k):
        barred[group] = held
    for neighbour in links.ends[first:last]:
        barred[state.labels[neighbour]] = False
    if problem.compact:  # Leaving saves at most twice the gap to a centre, and joining costs at least half.
        measure_gaps(problem, state, unit)
        for group in range(problem.k):
            barred[group] += gaps[group] > 4 * gaps[source] + 2 * noise


@shared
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


@shared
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
