"""A vector of `LANES` numbers for kernels, with `+`, `-`, `*`, `max` and a few moves.

Numba has no such type, and whether it vectorises a plain loop turns on the smallest edit.
"""

from typing import Any

import numpy as np

from strclust.runtime.jit import intrinsic

LANES = 32  # more hide the cost of starting a batch; fewer keep the work in registers

_vectorised = intrinsic("llvm_simd")


@_vectorised
def load(array: Any, row: int) -> Any:
    """Return a row of a flat array."""
    return np.array(array[LANES * row : LANES * (row + 1)])


@_vectorised
def store(array: Any, row: int, vector: Any) -> None:
    """Write a row of a flat array."""
    array[LANES * row : LANES * (row + 1)] = vector


@_vectorised
def spread(like: Any, value: Any) -> Any:
    """Return `value`, as a number of the kind that the array `like` holds, in every lane."""
    return np.full(LANES, value, np.asarray(like).dtype)


@_vectorised
def if_equal(left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return np.where(left == right, then, otherwise)


@_vectorised
def if_less(left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return np.where(left < right, then, otherwise)
