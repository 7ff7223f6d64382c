"""Lloyd's algorithm, which measures a point again only once the centres have moved enough to claim it.

The bound is Hamerly's (2010). The loop is ours because scikit-learn's has no bound on the intra-class
sum, and does not say which rule stopped it.
"""

from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  # Its BLAS serves the kernel, and must be loaded to be held to one thread.

from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.threads import each_span

MAX_ITERATIONS = 300
BLOCK_CELLS, LEAST_BLOCK = 1 << 15, 256  # distances and points at a time: the cache against the calls
SPAN_PRODUCTS = 1 << 26  # multiplications that are worth a thread, when most are skipped
ROUNDING = 1e-12  # of a square; a point that is this near to a tie is always measured again


class StoppingRules(NamedTuple):
    """When to stop, besides when no label changes."""

    max_iterations: int = MAX_ITERATIONS
    tolerance: float = 0.0
    intra_bound: float = 0.0


class Run(NamedTuple):
    cost: float
    labels: Indices
    centres: Floats
    iterations: int
    stopped_by: str


def lloyd(points: Floats, weights: Floats, centres: Floats, rules: StoppingRules) -> Run:
    """Move the centres until a rule holds. Far from the origin, squares would swamp the differences."""
    labels, leads = np.full(len(points), -1), np.zeros(len(points))
    sums, totals = np.zeros_like(centres), np.zeros(len(centres))

    def reassign(shifts: Floats) -> int:
        changes = _reassign(points, centres, shifts, labels, leads)
        for rows, before in changes:
            _transfer(points, weights, rows, before, labels, sums, totals)
        return sum(len(rows) for rows, _ in changes)

    def cost() -> float:
        return float(weights @ _errors(points, centres, labels))

    reassign(np.zeros(len(centres)))
    iterations, stopped_by = 0, ""
    while not stopped_by:
        before, centres = centres, _centroids(points, labels, sums, totals, centres)
        shifts = np.linalg.norm(centres - before, axis=1)
        changed, iterations = reassign(shifts), iterations + 1
        if rules.intra_bound and cost() < rules.intra_bound:
            stopped_by = "intra_bound"
        elif not changed:
            stopped_by = "labels"
        elif shifts.max() <= rules.tolerance:
            stopped_by = "tolerance"
        elif iterations == rules.max_iterations:
            stopped_by = "max_iterations"
    return Run(cost(), labels, centres, iterations, stopped_by)


def nearest_centres(points: Floats, centres: Floats) -> Indices:
    """Return the index of the nearest centre to each point."""
    origin, labels = centres.mean(axis=0), np.full(len(points), -1)
    _reassign(points - origin, centres - origin, np.zeros(len(centres)), labels, np.zeros(len(points)))
    return labels


def _reassign(
    points: Floats, centres: Floats, shifts: Floats, labels: Indices, leads: Floats
) -> list[tuple[Indices, Indices]]:
    """Update the labels after the centres' `shifts`; return, in parts, who changed and from what.

    A point's lead is at most how much further off its second nearest centre is than its nearest.
    """
    slopes, offsets = -2 * centres, np.einsum("ij,ij->i", centres, centres)
    losses, step = (
        shifts + shifts.max(),
        min(len(points), max(LEAST_BLOCK, BLOCK_CELLS // max(centres.shape))),
    )

    def span(start: int, stop: int) -> tuple[Indices, Indices]:
        changes = np.empty((2, stop - start), np.intp)
        spare = np.empty((step, points.shape[1])), np.empty(step * len(centres)), np.empty((3, step))
        own = points[start:stop], labels[start:stop], leads[start:stop]
        rows, before = changes[:, : _update(*own, slopes, offsets, losses, *spare, changes[0], changes[1])]
        return start + rows, before.copy()

    return each_span(span, len(points), max(step, SPAN_PRODUCTS // max(centres.size, 1 << 10)))


@kernel(allocates=True)
def _update(
    points: Floats,
    labels: Indices,
    leads: Floats,
    slopes: Floats,
    offsets: Floats,
    losses: Floats,  # what the lead of each cluster's members may have lost
    some: Floats,  # this and the next two are spare
    products: Floats,
    ranks: Floats,
    rows: Indices,
    before: Indices,
) -> int:
    """Measure the points that have no lead left. List and count those that change their label."""
    count = changed = 0
    for point in range(len(leads)):
        leads[point] = lead = leads[point] - losses[labels[point]]
        if lead <= 0:
            rows[count] = point
            count += 1
    for first in range(0, count, len(some)):
        size = min(len(some), count - first)
        for at in range(size):
            source, copy = points[rows[first + at]], some[at]
            for axis in range(len(copy)):
                copy[axis] = source[axis]
        table = products[: size * len(slopes)].reshape(len(slopes), size)
        np.dot(slopes, some[:size].T, table)
        _two_nearest(table, offsets, ranks[0], ranks[1], ranks[2])
        for at in range(size):
            point, norm = rows[first + at], 0.0
            for value in some[at]:
                norm += value * value
            near, far = norm * (1 + ROUNDING) + ranks[0, at], norm * (1 - ROUNDING) + ranks[1, at]
            leads[point] = np.sqrt(max(far, 0.0)) * (1 - ROUNDING) - np.sqrt(max(near, 0.0))
            if labels[point] != ranks[2, at]:
                rows[changed], before[changed], labels[point] = point, labels[point], int(ranks[2, at])
                changed += 1
    return changed


@subkernel
def _two_nearest(products: Floats, offsets: Floats, least: Floats, second: Floats, nearest: Floats) -> None:
    """Find each column's two least scores, and the row of the least."""
    for at in range(products.shape[1]):
        least[at], second[at], nearest[at] = np.inf, np.inf, 0
    for centre in range(len(offsets)):
        row, offset = products[centre], offsets[centre]
        for at in range(len(row)):  # No branch, so that it runs in vectors.
            score, best, next_best, holder = row[at] + offset, least[at], second[at], nearest[at]
            loser = best if score < best else score
            second[at] = loser if loser < next_best else next_best
            nearest[at] = np.float64(centre) if score < best else holder
            least[at] = score if score < best else best


@kernel
def _transfer(
    points: Floats,
    weights: Floats,
    rows: Indices,
    before: Indices,
    labels: Indices,
    sums: Floats,
    totals: Floats,
) -> None:
    """Move some points from their old clusters' sums, if they had any, to their new ones'."""
    for at in range(len(rows)):
        point, weight = points[rows[at]], weights[rows[at]]
        for label, change in ((before[at], -weight), (labels[rows[at]], weight)):
            if label >= 0:
                totals[label] += change
                row = sums[label]
                for axis in range(len(point)):
                    row[axis] += change * point[axis]


def _centroids(points: Floats, labels: Indices, sums: Floats, totals: Floats, centres: Floats) -> Floats:
    """Return the clusters' means. An empty cluster starts again at the worst-served point."""
    moved = np.divide(sums, totals[:, None], centres.copy(), where=totals[:, None] > 0)
    if (empty := np.flatnonzero(totals == 0)).size:
        sums[empty] = 0
        errors = _errors(points, moved, labels)
        worst = np.argsort(-errors, kind="stable")[: len(empty)]
        worst = worst[errors[worst] > 1e-20 * np.mean(points**2)]
        moved[empty[: len(worst)]] = points[worst]
    return moved


def _errors(points: Floats, centres: Floats, labels: Indices) -> Floats:
    """Return each point's squared distance to its centre."""

    def squares(start: int, stop: int) -> Floats:
        gaps = centres.take(labels[start:stop], axis=0)
        gaps -= points[start:stop]
        return np.asarray(np.einsum("ij,ij->i", gaps, gaps))

    return np.concatenate(each_span(squares, len(points), 1 + 16 * BLOCK_CELLS // points.shape[1]))
