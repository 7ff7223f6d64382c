"""Compare solutions and fronts. A solution is a row of objective values, and lower is better in all."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.cluster.hierarchy import linkage
lazy from scipy.spatial.distance import pdist

from strclust.errors import StrclustError
from strclust.evaluation.items import Floats


def dominates(one: ArrayLike, other: ArrayLike) -> bool:
    """Return whether `one` is no worse than `other` in every objective, and better in some.

    >>> dominates([1, 2], [1, 3]), dominates([1, 2], [2, 1]), dominates([1, 2], [1, 2])
    (True, False, False)
    """
    first, second = _tables([one], [other])
    return bool((first <= second).all() and (first < second).any())


def nondominated(solutions: ArrayLike) -> NDArray[np.bool_]:
    """Mark the solutions that no other dominates; of equal ones, only the first.

    >>> nondominated([[1, 3], [2, 2], [2, 3], [1, 3]]).tolist()
    [True, True, False, False]
    """
    return _nondominated(*_tables(solutions))


def hypervolume(front: ArrayLike, reference: ArrayLike) -> float:
    """Return the volume that `front` dominates, up to a `reference` point worse than it. Higher is better.

    >>> hypervolume([[1, 3], [2, 2]], reference=[4, 4])
    5.0
    """
    values, bound = _tables(front, [reference])
    return _volume(bound - values[(values < bound).all(axis=1)])


def convergence(front: ArrayLike, best: ArrayLike) -> float:
    """Return the mean distance by which solutions fall short of the `best` known front. Lower is better.

    This is the generational distance GD+, with each objective in units of its range on `best`.

    >>> convergence([[0, 10], [5, 1]], best=[[0, 10], [5, 0]])
    0.05
    """
    values, targets = _tables(front, best)
    spans, columns = ranges(targets), np.ascontiguousarray(targets.T)
    shortfalls = (np.maximum(row[:, None] - columns, 0) / spans[:, None] for row in values)
    return float(np.mean([np.linalg.norm(shortfall, axis=0).min() for shortfall in shortfalls]))


def uniformity(front: ArrayLike) -> float:
    """Return how evenly a front is spread: 1 if all its gaps are equal, towards 0 if it is all clumps.

    The gaps are the edges of its minimum spanning tree, so that a hole between two clumps counts.

    >>> uniformity([[0, 2], [1, 1], [2, 0]]), round(uniformity([[0, 10], [1, 9], [10, 0]]), 2)
    (1.0, 0.61)
    """
    (values,) = _tables(front)
    if len(values) < 3 or not np.ptp(values, axis=0).any():
        return 1.0
    gaps = linkage(pdist(values / ranges(values)), "single")[:, 2]
    return float(gaps.mean() ** 2 / np.mean(gaps**2))


def best_for(front: Floats, reference: Floats) -> int:
    """Return the solution that does best against the level hoped for in each objective.

    That is the one whose worst shortfall, as a share of the objective's range, is least. Where some
    levels are NaN, it is the best in those objectives among the solutions that meet the other levels.
    """
    free = np.isnan(reference)
    shortfall = (front - np.where(free, front.min(axis=0), reference)) / ranges(front)
    missed = shortfall[:, ~free].max(axis=1, initial=0 if free.any() else -np.inf)
    return int(np.lexsort((shortfall.sum(axis=1), shortfall[:, free].max(axis=1, initial=0), missed))[0])


def ranges(front: Floats) -> Floats:
    """Return each objective's distance from ideal to nadir, or 1 where there is none."""
    spans = np.ptp(front, axis=0)
    return np.where(spans > 0, spans, 1.0)


def _nondominated(values: Floats) -> NDArray[np.bool_]:
    kept, left = np.zeros(len(values), bool), np.lexsort(values.T)
    while left.size:
        kept[left[0]] = True
        left = left[(values[left] < values[left[0]]).any(axis=1)]
    return kept


def _volume(boxes: Floats) -> float:
    """Return the volume of the union of boxes that reach from the origin, slice by slice (WFG)."""
    if len(boxes) < 2 or boxes.shape[1] == 1:
        return float(boxes.prod(axis=1).max(initial=0))
    if boxes.shape[1] > 2:
        boxes = boxes[_nondominated(-boxes)]
    boxes = boxes[np.argsort(-boxes[:, -1])]
    bases, heights = boxes[:, :-1], boxes[:, -1]
    if bases.shape[1] == 1:
        return float(heights @ np.diff(np.maximum.accumulate(bases[:, 0]), prepend=0))
    added = [base.prod() - _volume(np.minimum(bases[:at], base)) for at, base in enumerate(bases)]
    return float(heights @ added)


def _tables(*given: object) -> list[Floats]:
    try:
        tables = [np.asarray(table, np.float64) for table in given]
    except TypeError, ValueError:
        tables = []
    if not tables or not all(table.ndim == 2 and table.size and np.isfinite(table).all() for table in tables):
        raise StrclustError(
            "A solution is a row of finite objective values, and a front is one or more rows."
        )
    if (counts := [table.shape[1] for table in tables])[0] != counts[-1]:
        raise StrclustError(f"One side has {counts[0]} objectives and the other {counts[-1]}. Give the same.")
    return tables
