"""Which nodes of a graph are connected. SciPy would first sort the edges, which costs far more."""

import numpy as np

from strclust.arrays.runs import Indices
from strclust.runtime.jit import kernel


@kernel
def _join(left: Indices, right: Indices, roots: Indices) -> None:
    for edge in range(len(left)):
        a, b = left[edge], right[edge]
        while roots[a] != a:
            roots[a] = a = roots[roots[a]]
        while roots[b] != b:
            roots[b] = b = roots[roots[b]]
        roots[max(a, b)] = min(a, b)
    for node in range(len(roots)):
        roots[node] = roots[roots[node]]


def components(size: int, left: Indices, right: Indices) -> Indices:
    """Return the least node that each node is connected to.

    >>> components(4, np.array([3, 2]), np.array([2, 1])).tolist()
    [0, 1, 1, 1]
    """
    roots = np.arange(size)
    _join(left, right, roots)
    return roots
