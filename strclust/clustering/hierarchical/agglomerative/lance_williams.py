"""The Lance-Williams formula, which gives the distance from a group l to the union of i and j.

It is a_i D(l,i) + a_j D(l,j) + b D(i,j) + g |D(l,i) - D(l,j)|, and each standard method is one choice of
the coefficients.
"""

from typing import Any

import numpy as np

from strclust.clustering.methods import HIERARCHIES
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.jit import subkernel

SINGLE, COMPLETE, AVERAGE, WEIGHTED, CENTROID, MEDIAN, WARD = map(
    HIERARCHIES.index, ("single", "complete", "average", "weighted", "centroid", "median", "ward")
)
OWN = -1  # the user's coefficients
ON_SQUARES = CENTROID, MEDIAN, WARD
# Under these, a union is no nearer to a third group than the nearer of its parts was. (So it is
# under single link, which has a quicker way.)
REDUCIBLE = COMPLETE, AVERAGE, WEIGHTED, WARD


@subkernel(inline="always")
def to_union(method: int, from_i: float, from_j: float, height: float, n_i: int, n_j: int, n_l: int) -> float:
    """Apply the formula of a standard method other than single link.

    >>> to_union(AVERAGE, 1.0, 5.0, 0.5, 3, 1, 1)
    2.0
    """
    if method == COMPLETE:
        return max(from_i, from_j)
    if method == WARD:
        return ((n_i + n_l) * from_i + (n_j + n_l) * from_j - n_l * height) / (n_i + n_j + n_l)
    a_j = n_j / (n_i + n_j) if method in (AVERAGE, CENTROID) else 0.5
    mean = from_i + a_j * (from_j - from_i)  # In this form, equal distances stay exactly equal.
    return mean - a_j * (1 - a_j) * height if method in (CENTROID, MEDIAN) else mean


@subkernel(inline="always")
def to_union_by(own: Floats, from_i: float, from_j: float, height: float) -> float:
    """Apply the formula with the four coefficients `own`."""
    return float(own[0] * from_i + own[1] * from_j + own[2] * height + own[3] * abs(from_i - from_j))


def tabulated(coefficients: Any, n_i: int, n_j: int, n_l: Indices) -> Floats:
    """Return a_i, a_j, b and g: one row for all, or else a row at each size that is among `n_l`."""
    if not callable(coefficients):
        return _four_numbers(coefficients)[None]
    counts = np.bincount(n_l, minlength=1)
    table = np.empty((len(counts), 4))
    for size in np.flatnonzero(counts).tolist():
        table[size] = _four_numbers(coefficients(n_i, n_j, size))
    return table


def _four_numbers(given: Any) -> Floats:
    try:
        return np.array(given, np.float64).reshape(4)
    except TypeError, ValueError:
        raise StrclustError(
            f"Lance-Williams coefficients are four numbers (a_i, a_j, b, g), not {given!r}."
        ) from None
