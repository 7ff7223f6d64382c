"""The Mahalanobis distances of many points from each of some Gaussians, a vector of points at a time.

A matrix product would also multiply the zeros of each triangle, and write out every whitened coordinate.
"""

import numpy as np

from strclust.evaluation.items import Floats
from strclust.runtime.jit import kernel
from strclust.runtime.simd import LANES, load, spread, store


def whitened_squares(points: Floats, whiteners: Floats, centres: Floats) -> Floats:
    """Return |W x - c|² for each lower triangle W with its centre c, one column a point x.

    >>> whitened_squares(np.array([[1.0, 2.0]]), np.array([[[1.0, 0.0], [1.0, 1.0]]]), np.ones((1, 2)))
    array([[4.]])
    """
    squares = np.empty((len(centres), len(points) + -len(points) % LANES))
    points, whiteners, centres = map(np.ascontiguousarray, (points, whiteners, centres))
    _fill(points, whiteners, centres, np.zeros(points.shape[1] * LANES), squares)
    return squares[:, : len(points)]


@kernel(interpretable=False)  # A vector's product and sum are rounded as one.
def _fill(points: Floats, whiteners: Floats, centres: Floats, lanes: Floats, squares: Floats) -> None:
    width = points.shape[1]
    for first in range(0, len(points), LANES):
        for lane in range(min(LANES, len(points) - first)):
            for axis in range(width):
                lanes[LANES * axis + lane] = points[first + lane, axis]
        for component in range(len(centres)):
            total = spread(lanes, 0.0)
            for row in range(width):
                gap = spread(lanes, -centres[component, row])
                for axis in range(row + 1):
                    gap = gap + spread(lanes, whiteners[component, row, axis]) * load(lanes, axis)
                total = total + gap * gap
            store(squares[component], first // LANES, total)
