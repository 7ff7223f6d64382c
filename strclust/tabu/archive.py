"""The PSET: a bounded set of solutions that none dominates, kept evenly spread along the front."""

from typing import NamedTuple

import numpy as np

from strclust.evaluation.items import Floats
from strclust.evaluation.labels import Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.tabu.state import Labels

COUNT, LAST_WINNER = range(2)  # the places of `Archive.counters`


class Archive(NamedTuple):
    """Its arrays have one spare row, for a newcomer until the most crowded solution is dropped."""

    values: Floats
    spots: Floats  # the values on the scale where spacing is measured
    labels: Labels
    counters: Indices
    noise: Floats
    floors: Floats  # An objective with a floor is spaced by the logarithm of its value plus the floor.
    ruler: Floats  # as last measured: 1 / each objective's range, and last the least squared gap


def new_archive(capacity: int, units: int, noise: Floats, floors: Floats) -> Archive:
    """Return an empty archive.

    >>> archive = new_archive(3, 1, noise=np.zeros(2), floors=np.zeros(2))
    >>> values = np.array([[0.0, 9], [1, 8], [5, 4], [6, 6], [9, 0]])
    >>> offer_all(archive, values, np.zeros((5, 1), np.int32))
    >>> sorted(contents(archive)[0].tolist())
    [[0.0, 9.0], [5.0, 4.0], [9.0, 0.0]]
    """
    shape = capacity + 1, len(noise)
    labels = np.empty((capacity + 1, units), np.int32)
    ruler = np.zeros(len(noise) + 1)
    return Archive(np.empty(shape), np.empty(shape), labels, np.zeros(2, np.intp), noise, floors, ruler)


def contents(archive: Archive) -> tuple[Floats, Labels]:
    """Return views of the values and the labels that are held."""
    count = archive.counters[COUNT]
    return archive.values[:count], archive.labels[:count]


@kernel
def offer_all(archive: Archive, values: Floats, labels: Labels) -> None:
    """Offer these solutions, in order."""
    for row in range(len(values)):
        if is_new(archive, values[row]):
            admit(archive, values[row], labels[row])


@subkernel
def has_room(archive: Archive) -> bool:
    return bool(archive.counters[COUNT] < len(archive.values) - 1)


@subkernel(forceinline=True)
def is_new(archive: Archive, values: Floats) -> bool:
    """Return whether no solution held is as good as these values in every objective."""
    count, row = archive.counters[COUNT], archive.counters[LAST_WINNER]
    for _ in range(count):  # The solution that beat the last offer will most likely beat this one.
        row = row if row < count else 0
        if _covers(archive.values[row], values, archive.noise):
            archive.counters[LAST_WINNER] = row
            return False
        row += 1
    return True


@subkernel
def admit(archive: Archive, values: Floats, labels: Labels) -> None:
    """Take in a solution that `is_new`, unless the archive is full and it is the most crowded."""
    for row in range(archive.counters[COUNT] - 1, -1, -1):
        if _covers(values, archive.values[row], archive.noise):
            _drop(archive, row)
    row, full = archive.counters[COUNT], not has_room(archive)
    for at in range(len(archive.noise)):
        value, floor = values[at], archive.floors[at]
        archive.values[row, at], archive.spots[row, at] = value, np.log(value + floor) if floor else value
    if full and not _is_extreme(archive, row, row + 1):
        for other in range(row):
            if _gap(archive, row, other) < archive.ruler[-1]:
                return
    for unit in range(len(labels)):
        archive.labels[row, unit] = labels[unit]
    archive.counters[COUNT] += 1
    if full:
        _drop(archive, _most_crowded(archive))


@subkernel
def _most_crowded(archive: Archive) -> int:
    """Return the one of the closest two that is nearer to a third. Each objective's best is spared."""
    count, spots = archive.counters[COUNT], archive.spots
    for at in range(len(archive.noise)):
        low = high = spots[0, at]
        for row in range(count):
            low, high = min(low, spots[row, at]), max(high, spots[row, at])
        archive.ruler[at] = 1 / (high - low) if high > low else 0.0
    crowded, least, least_second = count - 1, np.inf, np.inf
    for row in range(count):
        nearest = second = np.inf
        for other in range(count):
            gap = _gap(archive, row, other) if other != row else np.inf
            nearest, second = min(nearest, gap), min(second, max(nearest, gap))
        closer = nearest < least or (nearest == least and second < least_second)
        if closer and not _is_extreme(archive, row, count):
            crowded, least, least_second = row, nearest, second
    archive.ruler[-1] = least
    return int(crowded)


@subkernel
def _is_extreme(archive: Archive, row: int, count: int) -> bool:
    """Return whether this is the first of the solutions that are best in some objective."""
    for at in range(len(archive.noise)):
        best = 0
        for other in range(count):
            if archive.values[other, at] < archive.values[best, at]:
                best = other
        if best == row:
            return True
    return False


@subkernel(forceinline=True)
def _gap(archive: Archive, one: int, other: int) -> float:
    total = 0.0
    for at in range(len(archive.noise)):
        total += ((archive.spots[one, at] - archive.spots[other, at]) * archive.ruler[at]) ** 2
    return total


@subkernel(forceinline=True)
def _covers(one: Floats, other: Floats, noise: Floats) -> bool:
    covers = True
    for at in range(len(noise)):
        covers &= one[at] <= other[at] + noise[at]
    return covers


@subkernel
def _drop(archive: Archive, row: int) -> None:
    last = archive.counters[COUNT] = archive.counters[COUNT] - 1
    for at in range(len(archive.noise)):
        archive.values[row, at], archive.spots[row, at] = archive.values[last, at], archive.spots[last, at]
    for unit in range(archive.labels.shape[1]):
        archive.labels[row, unit] = archive.labels[last, unit]
