"""A pair of records as one integer, so that pairs sort and compare at the speed of numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.threads import each

type Pairs = NDArray[np.int64]  # each is left << 32 | right, with left <= right
NO_PAIRS: Pairs = np.zeros(0, np.int64)
_SORTED_AT_ONCE = 1 << 18


def distinct(pairs: Pairs) -> Pairs:
    """Sort pairs in place, and return each once."""
    pairs.sort()
    fresh = np.ones(len(pairs), np.bool_)
    np.not_equal(pairs[1:], pairs[:-1], out=fresh[1:])
    return pairs[fresh]


def united(runs: Sequence[Pairs]) -> Pairs:
    """Return the pairs of several sorted runs, sorted and each once, working on all cores."""
    longest = max(runs, key=len)
    step = max(_SORTED_AT_ONCE * len(longest) // max(sum(map(len, runs)), 1), 1)
    cuts = [np.split(run, np.searchsorted(run, longest[step::step])) for run in runs]
    return np.concatenate(each(lambda parts: distinct(np.concatenate(parts)), zip(*cuts, strict=True)))


def pack(left: NDArray[np.integer], right: NDArray[np.integer]) -> Pairs:
    pairs: Pairs = np.minimum(left, right).astype(np.int64) << 32 | np.maximum(left, right)
    return pairs


def unpack(pairs: Pairs) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def renumbered(pairs: Pairs, numbers: NDArray[np.int64]) -> Pairs:
    """Give the records other `numbers`, which keep their order."""
    left, right = unpack(pairs)
    return numbers[left] << 32 | numbers[right]
