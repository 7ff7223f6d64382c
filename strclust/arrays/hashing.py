"""Know things by a stable 64-bit hash, and number them densely within one batch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.jit import kernel

type Hashes = NDArray[np.uint64]
type Ids = NDArray[np.int32]

SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, with no pattern in its bits


def mix(first: Hashes, second: Any) -> Hashes:
    """Return one hash for each ordered pair of hashes."""
    mixed: Hashes = first * SPREAD
    mixed ^= mixed >> np.uint64(29)
    mixed += second
    mixed *= SPREAD
    return mixed


@kernel
def _number(hashes: Hashes, start: int, count: int, table: Ids, known: Hashes, firsts: Ids, ids: Ids) -> Any:
    """Number hashes from `start` on, until they or the room in the table run out."""
    mask = len(table) - 1
    for position in range(start - count, len(hashes)):
        # The hashes already numbered come first, to fill the new table.
        returning = position < start
        value = known[position - start + count] if returning else hashes[position]
        slot = np.int64((value * SPREAD) >> np.uint64(32)) & mask
        while table[slot] and known[table[slot] - 1] != value:
            slot = (slot + 1) & mask
        if returning:
            table[slot] = position - start + count + 1
            continue
        if not table[slot]:
            if 2 * count > mask:
                return position, count
            known[count], firsts[count] = value, position
            count += 1
            table[slot] = count
        ids[position] = table[slot] - 1
    return len(hashes), count


def intern(hashes: Hashes) -> tuple[Ids, Ids]:
    """Return each hash's number, in order of first appearance, and where each number first appears.

    >>> [part.tolist() for part in intern(np.array([7, 3, 7, 9], np.uint64))]
    [[0, 1, 0, 2], [0, 1, 3]]
    """
    size = len(hashes)
    ids, firsts, known = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.uint64)
    done, count, room = 0, 0, 1 << 14
    while done < size:
        done, count = _number(hashes, done, count, np.zeros(room, np.int32), known, firsts, ids)
        # A small table stays in the processor's cache: grow it by how fast new hashes are arriving.
        room *= 4 if 4 * count < done or room > size else 16
    return ids, firsts[:count].copy()
