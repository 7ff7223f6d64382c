"""Keep groups in one piece on a graph."""

import numpy as np
lazy from scipy.sparse.csgraph import connected_components

from strclust.arrays.labels import Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.tabu.search.problem import Adjacency
from strclust.tabu.search.state import FREE, Labels


@subkernel
def stays_connected(links: Adjacency, labels: Labels, unit: int, scratch: Indices) -> bool:
    """Return whether a group is still in one piece without `unit`.

    One wave spreads from each of its neighbours. They soon meet, or the one in the smallest piece
    dies out, so the cost seldom depends on the size of the group. The first row of `scratch` is left 0.
    """
    waves, queue, leaders, waiting = scratch[0], scratch[1], scratch[2], scratch[3]
    group, head, tail = labels[unit], 0, 0
    for neighbour in links.ends[links.starts[unit] : links.starts[unit + 1]]:
        if labels[neighbour] == group:
            queue[tail] = neighbour
            tail += 1
            waves[neighbour], leaders[tail], waiting[tail] = tail, tail, 1
    apart = tail
    while apart > 1:
        here = queue[head]
        head += 1
        wave = _leader(leaders, waves[here])
        for neighbour in links.ends[links.starts[here] : links.starts[here + 1]]:
            if labels[neighbour] != group or neighbour == unit:
                continue
            if not waves[neighbour]:
                waves[neighbour], queue[tail] = wave, neighbour
                tail += 1
                waiting[wave] += 1
            met = _leader(leaders, waves[neighbour])
            if met != wave:
                leaders[met] = wave
                waiting[wave] += waiting[met]
                apart -= 1
        waiting[wave] -= 1
        if not waiting[wave]:
            break
    for seen in queue[:tail]:
        waves[seen] = 0
    return apart <= 1


def flood(links: Adjacency, labels: Labels, sources: Indices) -> None:
    """Give each free unit that can be reached from `sources` the label of the one fewest links away."""
    queue = np.empty(len(labels), np.intp)
    queue[: len(sources)] = sources
    _flood(links, labels, queue, len(sources))


def islands(links: Adjacency) -> Indices:
    """Return the number of each unit's connected piece of the graph."""
    return np.asarray(connected_components(links.as_matrix(), directed=False)[1], np.intp)


@kernel
def _flood(links: Adjacency, labels: Labels, queue: Indices, tail: int) -> None:
    head = 0
    while head < tail:
        here = queue[head]
        head += 1
        for neighbour in links.ends[links.starts[here] : links.starts[here + 1]]:
            if labels[neighbour] == FREE:
                labels[neighbour], queue[tail] = labels[here], neighbour
                tail += 1


@subkernel
def _leader(leaders: Indices, wave: int) -> int:
    while leaders[wave] != wave:
        wave = leaders[wave]
    return wave
