"""The PSET: a bounded set of solutions that none dominates, kept evenly spread along the front."""

from typing import NamedTuple

import numpy as np

from strclust.arrays.labels import Indices
from strclust.evaluation.items import Floats
from strclust.runtime.jit import kernel, subkernel
from strclust.tabu.search.state import Labels, shared

COUNT, LAST_WINNER, BEST = range(3)  # places in `Archive.counters`; from BEST on, one an objective
RESCALE = 0.05  # the change in a range at which all gaps are measured again: evenness against time


class Archive(NamedTuple):
    """Its arrays have one spare row, for a newcomer until the most crowded solution is dropped."""

    values: Floats
    spots: Floats  # the values on the scale where spacing is measured
    labels: Labels
    counters: Indices
    noise: Floats
    floors: Floats  # An objective with a floor is spaced by the logarithm of its value plus the floor.
    scales: Floats  # 1 / each objective's range
    gaps: Floats  # by solution, the squared distance to the nearest other


def new_archive(capacity: int, units: int, noise: Floats, floors: Floats) -> Archive:
    """Return an empty archive.

    >>> archive = new_archive(3, 1, noise=np.zeros(2), floors=np.zeros(2))
    >>> values = np.array([[0.0, 9], [1, 8], [5, 4], [6, 6], [9, 0]])
    >>> offer_all(archive, values, np.zeros((5, 1), np.int32))
    >>> sorted(contents(archive)[0].tolist())
    [[0.0, 9.0], [5.0, 4.0], [9.0, 0.0]]
    """
    rows, count = capacity + 1, len(noise)
    return Archive(
        values=np.empty((rows, count)),
        spots=np.empty((rows, count)),
        labels=np.empty((rows, units), np.int32),
        counters=np.zeros(BEST + count, np.intp),
        noise=noise,
        floors=floors,
        scales=np.zeros(count),
        gaps=np.empty(rows),
    )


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


@shared
def admit(archive: Archive, values: Floats, labels: Labels) -> None:
    """Take in a solution that `is_new`, and if that overfills the archive, drop the most crowded."""
    for row in range(archive.counters[COUNT] - 1, -1, -1):
        if _covers(values, archive.values[row], archive.noise):
            _drop(archive, row)
    row, full = archive.counters[COUNT], not has_room(archive)
    archive.counters[COUNT] += 1
    for at in range(len(archive.noise)):
        value, floor = values[at], archive.floors[at]
        archive.values[row, at], archive.spots[row, at] = value, np.log(value + floor) if floor else value
    if _rescale(archive):
        for other in range(row):
            archive.gaps[other] = _nearest(archive, other, other)[1]
    archive.gaps[row] = np.inf
    for other in range(row):
        gap = _gap(archive, row, other)
        archive.gaps[row], archive.gaps[other] = min(archive.gaps[row], gap), min(archive.gaps[other], gap)
    crowded = _most_crowded(archive) if full else -1
    for unit in range(len(labels) if crowded != row else 0):
        archive.labels[row, unit] = labels[unit]
    if full:
        _drop(archive, crowded)


@subkernel
def _rescale(archive: Archive) -> bool:
    """Note each objective's best solution, and return whether some range changed enough to be taken anew."""
    spots, changed = archive.spots, False
    for at in range(len(archive.noise)):
        best, worst = 0, spots[0, at]
        for row in range(archive.counters[COUNT]):
            best, worst = row if spots[row, at] < spots[best, at] else best, max(worst, spots[row, at])
        archive.counters[BEST + at], span = best, worst - spots[best, at]
        if span > 0 and abs(span * archive.scales[at] - 1) > RESCALE:
            archive.scales[at], changed = 1 / span, True
    return changed


@subkernel
def _most_crowded(archive: Archive) -> int:
    """Return the one of the closest two that is nearer to a third. Each objective's best is spared."""
    crowded, least = archive.counters[COUNT] - 1, np.inf
    for row in range(archive.counters[COUNT]):
        if archive.gaps[row] < least and not _is_best(archive, row):
            crowded, least = row, archive.gaps[row]
    twin = _nearest(archive, crowded, crowded)[0]
    if _is_best(archive, twin) or _nearest(archive, crowded, twin)[1] <= _nearest(archive, twin, crowded)[1]:
        return int(crowded)
    return twin


@subkernel(forceinline=True)
def _is_best(archive: Archive, row: int) -> bool:
    found = False
    for best in archive.counters[BEST:]:
        found |= best == row
    return found


@subkernel
def _nearest(archive: Archive, row: int, ignored: int) -> tuple[int, float]:
    nearest, least = row, np.inf
    for other in range(archive.counters[COUNT]):
        gap = _gap(archive, row, other)
        if gap < least and other != row and other != ignored:
            nearest, least = other, gap
    return nearest, least


@subkernel(forceinline=True)
def _gap(archive: Archive, one: int, other: int) -> float:
    total = 0.0
    for at in range(len(archive.noise)):
        step = (archive.spots[one, at] - archive.spots[other, at]) * archive.scales[at]
        total += step * step
    return total


@subkernel(forceinline=True)
def _covers(one: Floats, other: Floats, noise: Floats) -> bool:
    covers = True
    for at in range(len(noise)):
        covers &= one[at] <= other[at] + noise[at]
    return covers


@subkernel
def _drop(archive: Archive, row: int) -> None:
    last = archive.counters[COUNT] - 1
    for other in range(last + 1):
        if other != row and _gap(archive, row, other) <= archive.gaps[other]:
            archive.gaps[other] = _nearest(archive, other, row)[1]
    archive.counters[COUNT], archive.gaps[row] = last, archive.gaps[last]
    for at in range(len(archive.noise)):
        archive.values[row, at], archive.spots[row, at] = archive.values[last, at], archive.spots[last, at]
    for unit in range(archive.labels.shape[1] if row != last else 0):
        archive.labels[row, unit] = archive.labels[last, unit]
