"""Index arithmetic for groups of unequal size, in place of nested loops."""

import numpy as np
from numpy.typing import NDArray

type Indices = NDArray[np.int64]


def positions(sizes: Indices) -> Indices:
    """Count from 0 within each run.

    >>> positions(np.array([2, 0, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    counted: Indices = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return counted


def grouped(labels: Indices, count: int) -> tuple[Indices, Indices, Indices]:
    """Return the items in order of their label, and where each label's run starts and how long it is."""
    sizes = np.bincount(labels, minlength=count)
    return np.sort(labels << 32 | np.arange(len(labels))) & 0xFFFFFFFF, np.cumsum(sizes) - sizes, sizes


def crossed(heights: Indices, widths: Indices) -> tuple[Indices, Indices, Indices]:
    """Return the row, the column and the grid of every cell in grids of these shapes."""
    grids = np.repeat(np.arange(len(heights)), heights * widths)
    rows, columns = np.divmod(positions(heights * widths), widths[grids])
    return rows, columns, grids
