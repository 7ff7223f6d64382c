"""Agglomerate under Lance-Williams coefficients of the user's own.

The distance from a group l to the union of i and j is
a_i D(l,i) + a_j D(l,j) + b D(i,j) + g |D(l,i) - D(l,j)|.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices, Items
from strclust.runtime import progress

Coefficients = Sequence[float] | Callable[[int, int, int], Sequence[float]]


def lance_williams(items: Items, coefficients: Coefficients) -> Floats:
    """Return the linkage. Nothing is assumed of the coefficients, so the closest pair is sought afresh.

    Each group keeps a lower bound on its distance to the later groups, and searches its row
    again only when that bound is the least of all and proves stale.
    """
    size = len(items)
    _coefficients_for(coefficients, 1, 1, np.ones(1, np.intp))  # Fail before the matrix is made.
    distances = items.condensed()
    slots = np.arange(size)
    base = slots * (2 * size - slots - 3) // 2 - 1  # The distance of i < j lies at base[i] + j.
    bounds, partners = np.full(size, -np.inf), np.minimum(slots + 1, size - 1)
    bounds[-1] = np.inf
    alive, clades, sizes = slots, slots.copy(), np.ones(size, np.intp)
    linkage = np.empty((size - 1, 4))

    with progress.task("Building the tree", size - 1) as advance:
        for step in range(size - 1):
            while distances[base[i := int(bounds.argmin())] + partners[i]] != bounds[i]:
                row = distances[base[i] + i + 1 : base[i] + size]
                partners[i], bounds[i] = i + 1 + row.argmin(), row.min()
            j, height = partners[i], bounds[i]
            linkage[step] = *sorted((clades[i], clades[j])), height, sizes[i] + sizes[j]

            # The union takes j's slot, and i's distances become infinite.
            alive = alive[alive != i]
            others = alive[alive != j]
            to_i, to_j = (base[np.minimum(others, x)] + np.maximum(others, x) for x in (i, j))
            a_i, a_j, b, g = _coefficients_for(coefficients, int(sizes[i]), int(sizes[j]), sizes[others])
            from_i, from_j = distances[to_i], distances[to_j]
            merged = _checked(a_i * from_i + a_j * from_j + b * height + g * np.abs(from_i - from_j), height)
            distances[to_i], distances[to_j] = np.inf, merged

            closer = (others < j) & (merged < bounds[others])
            bounds[others[closer]], partners[others[closer]] = merged[closer], j
            bounds[i], bounds[j] = np.inf, -np.inf if j < size - 1 else np.inf
            clades[j], sizes[j] = size + step, sizes[i] + sizes[j]
            advance(1)
    return linkage


def _coefficients_for(coefficients: Any, n_i: int, n_j: int, n_l: Indices) -> Floats:
    """Return a_i, a_j, b and g: each one number, or one for each of the other groups."""
    if not callable(coefficients):
        return _four_numbers(coefficients)
    counts = np.bincount(n_l)
    table = np.empty((4, len(counts)))
    for other_size in np.flatnonzero(counts).tolist():
        table[:, other_size] = _four_numbers(coefficients(n_i, n_j, other_size))
    return table[:, n_l]


def _four_numbers(given: Any) -> Floats:
    try:
        return np.asarray(given, np.float64).reshape(4)
    except (TypeError, ValueError):
        raise StrclustError(
            f"Lance-Williams coefficients are four numbers (a_i, a_j, b, g), not {given!r}."
        ) from None


def _checked(distances: Floats, height: float) -> Floats:
    rounding = 1e-12 * height
    if not (np.isfinite(distances) & (distances >= -rounding)).all():
        raise StrclustError(
            "These Lance-Williams coefficients make a distance negative, infinite or NaN. "
            "With a_i, a_j >= 0, g >= -min(a_i, a_j) and a_i + a_j + b >= 0, none is negative."
        )
    return np.maximum(distances, 0)
