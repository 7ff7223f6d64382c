"""Keep the best of the pairs that an approximate search finds, pass after pass."""

import numpy as np
from numpy.typing import NDArray

from strclust.matrix.close_pairs import Pairs, Search
from strclust.metrics.base import ROUNDING, Floats, Indices
from strclust.runtime.jit import kernel


class AllWithin:
    """Every pair within the limit, once, as a sorted list of codes."""

    def __init__(self, search: Search, count: int) -> None:
        self._search, self._count = search, count
        self._codes, self._distances = np.empty(0, np.int64), np.empty(0)

    def __len__(self) -> int:
        return len(self._codes)

    def reach(self) -> Floats:
        """Return, for each row, the distance below which a pair is still wanted."""
        return np.full(len(self._search.rows), np.nextafter(self._search.limit, np.inf))

    def add(self, pairs: Pairs) -> int:
        """Take in pairs that differ from each other, and return how many were new."""
        codes = self._code(pairs)
        order = codes.argsort()
        places, known = self._find(codes[order])
        new, places = order[~known], places[~known]
        self._codes = np.insert(self._codes, places, codes[new])
        self._distances = np.insert(self._distances, places, pairs.distances[new])
        return len(new)

    def hits(self, truth: Pairs) -> int:
        return int(self._find(self._code(truth))[1].sum())

    def pairs(self) -> Pairs:
        rows, columns = np.divmod(self._codes, self._count)
        found = Pairs(rows, columns, self._distances)
        return found.mirrored() if self._search.within else found

    def _code(self, pairs: Pairs) -> Indices:
        low, high = np.minimum(pairs.rows, pairs.columns), np.maximum(pairs.rows, pairs.columns)
        return np.asarray(low * self._count + high)

    def _find(self, codes: Indices) -> tuple[Indices, NDArray[np.bool_]]:
        places = np.searchsorted(self._codes, codes)
        known = places < len(self._codes)
        known[known] = self._codes[places[known]] == codes[known]
        return places, known


class Nearest:
    """Each row's `k` nearest so far, in ascending order."""

    def __init__(self, search: Search, k: int) -> None:
        self._within = search.within
        self._distances = np.full((len(search.rows), k), np.nextafter(search.limit, np.inf))
        self._found = np.full((len(search.rows), k), -1)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._found >= 0))

    def reach(self) -> Floats:
        return self._distances[:, -1].copy()

    def add(self, pairs: Pairs) -> int:
        rows, columns, distances = pairs.mirrored() if self._within else pairs
        return _insert(rows, columns, distances, self._distances, self._found)

    def hits(self, truth: Pairs) -> int:
        """Count whatever is as near as the true nearest, since ties leave a choice."""
        rows, firsts, sizes = np.unique(truth.rows, return_index=True, return_counts=True)
        found, reach = self._found[rows], truth.distances[firsts + sizes - 1, None] + ROUNDING
        good = (self._distances[rows] <= reach) & (found >= 0) & (found != rows[:, None])
        return int(np.minimum(good.sum(axis=1), sizes).sum())

    def pairs(self) -> Pairs:
        rows, places = np.nonzero(self._found >= 0)
        return Pairs(rows.copy(), self._found[rows, places], self._distances[rows, places])


@kernel
def _insert(rows: Indices, columns: Indices, distances: Floats, least: Floats, found: Indices) -> int:
    inserted = 0
    for pair in range(len(rows)):
        best, who, place = least[rows[pair]], found[rows[pair]], least.shape[1] - 1
        wanted = distances[pair] < best[place]
        for known in range(len(who) if wanted else 0):
            wanted &= who[known] != columns[pair]
        if wanted:
            while place and best[place - 1] > distances[pair]:
                best[place], who[place] = best[place - 1], who[place - 1]
                place -= 1
            best[place], who[place] = distances[pair], columns[pair]
            inserted += 1
    return inserted
