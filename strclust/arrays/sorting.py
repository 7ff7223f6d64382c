"""Put hashes in order. Keys that carry their index need no argsort, which is five times as slow as a sort."""

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.threads import both, thread_count

LEAST_SHARED = 1 << 19  # keys whose sorting is worth a second thread


def sort(keys: NDArray[np.integer], threads: int | None = None) -> None:
    """Sort in place, on all cores."""
    threads = threads or thread_count()
    if threads == 1 or len(keys) < LEAST_SHARED:
        keys.sort()
        return
    fewer = threads // 2
    middle = len(keys) * fewer // threads
    keys.partition(middle)
    both(lambda: sort(keys[:middle], fewer), lambda: sort(keys[middle:], threads - fewer))


def rough_order(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Return the order of the hashes' upper bits, and then of their indices, which take the lower ones."""
    index_bits = np.uint64((1 << len(hashes).bit_length()) - 1)
    keys = hashes & ~index_bits
    keys |= np.arange(len(hashes), dtype=np.uint64)
    sort(keys)
    keys &= index_bits
    return keys.view(np.int64)


def in_order(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """Return the stable order of the hashes, and the hashes in that order.

    >>> [part.tolist() for part in in_order(np.array([2**40, 3, 1, 3], np.uint64))]
    [[2, 1, 3, 0], [1, 3, 3, 1099511627776]]
    """
    order = rough_order(hashes)
    ordered = hashes[order]
    if (ordered[1:] < ordered[:-1]).any():
        mended = np.argsort(ordered, kind="stable")  # This sort is linear on what is nearly in order.
        return order[mended], ordered[mended]
    return order, ordered
