"""A pair of records as one integer, so that pairs sort and compare at the speed of numbers."""

import numpy as np
from numpy.typing import NDArray

Pairs = NDArray[np.int64]  # each is left << 32 | right, with left <= right


def distinct(pairs: Pairs) -> Pairs:
    """Sort pairs in place, and return each once."""
    pairs.sort()
    fresh = np.ones(len(pairs), np.bool_)
    np.not_equal(pairs[1:], pairs[:-1], out=fresh[1:])
    return pairs[fresh]


def pack(left: NDArray[np.integer], right: NDArray[np.integer]) -> Pairs:
    pairs: Pairs = np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)
    return pairs


def unpack(pairs: Pairs) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return pairs >> 32, pairs & 0xFFFFFFFF
