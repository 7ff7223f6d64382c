"""A tree half built: the groups that are left, their distances, and the merges so far."""

from collections.abc import Callable

import numpy as np

from strclust.evaluation.clades import Clades
from strclust.evaluation.items import Floats, Indices
from strclust.matrix.checks import row_starts
from strclust.runtime.jit import subkernel
from strclust.runtime.prefetch import prefetch
from strclust.runtime.progress import Advance
from strclust.runtime.threads import each, thread_count

SHARES_A_THREAD = 3
AHEAD = 24  # rows, by which a walk down a column asks for its cells before it reads them


@subkernel
def cell(bases: Indices, one: int, other: int) -> np.uint64:
    """Return where the distance of two slots lies. Unsigned, it needs no check for a negative index."""
    return np.uint64(bases[np.uint64(min(one, other))] + max(one, other))


@subkernel
def fetch_ahead(distances: Floats, bases: Indices, slot: int, others: Indices, place: int) -> None:
    """On a walk over a slot's distances to `others`, ask for one that is soon to come."""
    prefetch(distances, cell(bases, slot, others[np.uint64(min(place + AHEAD, len(others) - 1))]))


def least_by_rows(search: Callable[[int, int, Floats, Indices], None], count: int) -> tuple[Floats, Indices]:
    """Return each slot's least distance, with the least code among equals, however the rows were shared out.

    `search(first, step, least, codes)` notes them for every `step`-th row.
    """
    shares, no_code = SHARES_A_THREAD * thread_count(), np.iinfo(np.int64).max
    least, codes = np.full((shares, count), np.inf), np.full((shares, count), no_code)
    each(lambda first: search(first, shares, least[first], codes[first]), range(shares))
    best = least.min(axis=0)
    return best, np.where(least == best, codes, no_code).min(axis=0)


class Forest:
    """Each group has a slot. The distance of the slots i < j lies at `distances[bases[i] + j]`."""

    def __init__(self, distances: Floats, size: int, advance: Advance) -> None:
        self.distances, self.bases = distances, row_starts(size) - np.arange(size) - 1
        self.sizes = np.ones(size, np.intp)
        self._size, self._clades, self._advance = size, np.arange(size), advance
        self._merges: list[tuple[int, int, float, int]] = []

    def __len__(self) -> int:
        return self._size - len(self._merges)

    def join(self, stay: int, go: int, height: float) -> None:
        """Record that the slot `stay` took in the slot `go`."""
        self.sizes[stay] += self.sizes[go]
        self._merges.append((self._clades[stay], self._clades[go], height, self.sizes[stay]))
        self._clades[stay] = self._size + len(self._merges) - 1
        self._advance(1)

    def close_up(self, kept: Indices) -> None:
        """Renumber the slots `kept` from 0. Each one's row still starts where it did."""
        self.bases = self.bases[kept] + kept - np.arange(len(kept))
        self.sizes, self._clades = self.sizes[kept], self._clades[kept]

    def linkage(self, by_height: bool) -> Floats:
        """Return the merges in SciPy's format: as they were made, or in order of their heights."""
        merges, size = np.array(self._merges), self._size
        if by_height:
            heights = Clades(merges, size).peaks  # Rounding must not put a parent first.
            merges[:, 2] = heights[size:]
            order = np.argsort(heights, kind="stable")
            merges = merges[order[size:] - size]
            merges[:, :2] = np.argsort(order)[merges[:, :2].astype(np.intp)]
        merges[:, :2].sort(axis=1)
        return merges
