"""Reach into a condensed matrix: the upper triangle, row after row."""

import numpy as np

from strclust.metrics.base import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

TILE = 32  # rows gathered together, so that a step down a column uses the whole cache line it loads


@subkernel
def position(size: int, one: int, other: int) -> int:
    """Return where the distance between two different items lies."""
    low, high = min(one, other), max(one, other)
    return (low * (2 * size - low - 3) >> 1) + high - 1


def gather(distances: Floats, size: int, rows: Indices, columns: Indices) -> Floats:
    """Return the table of distances from `rows` to `columns`.

    >>> gather(np.array([1.0, 2.0, 3.0]), 3, np.array([2]), np.arange(3))
    array([[2., 3., 0.]])
    """
    block = np.empty((len(rows), len(columns)))
    _gather(distances, size, np.array(rows, np.intp), np.array(columns, np.intp), block)
    return block


@kernel
def _gather(distances: Floats, size: int, rows: Indices, columns: Indices, block: Floats) -> None:
    for top in range(0, len(rows), TILE):
        for left in range(0, len(columns), TILE):
            for i in range(top, min(top + TILE, len(rows))):
                row = rows[i]
                for j in range(left, min(left + TILE, len(columns))):
                    block[i, j] = 0.0 if row == columns[j] else distances[position(size, row, columns[j])]
