"""Keep the best of the pairs that an approximate search finds, pass after pass."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from strclust.matrix.search.close_pairs import ClosePairs, Search, require_pairs
from strclust.metrics.base import ROUNDING, Floats, Indices
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.threads import each_span, thread_count

STEPS = 12  # nearest, through whom a row's search goes on: it costs their square
ROWS_AT_ONCE, PAIRS_AT_ONCE = 1 << 13, 1 << 17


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

    def add(self, pairs: ClosePairs) -> int:
        """Take in pairs that differ from each other, and return how many were new."""
        codes = self._code(pairs)

        def unknown(start: int, stop: int) -> Indices:
            order = start + codes[start:stop].argsort()  # In order, the search stays in the cache.
            return order[~self._find(codes[order])[1]]

        new = np.concatenate([np.empty(0, np.int64), *each_span(unknown, len(codes), PAIRS_AT_ONCE)])
        new = new[codes[new].argsort()]
        places = np.searchsorted(self._codes, codes[new])
        self._codes = np.insert(self._codes, places, codes[new])
        self._distances = np.insert(self._distances, places, pairs.distances[new])
        return len(new)

    def hits(self, truth: ClosePairs) -> int:
        return int(self._find(self._code(truth))[1].sum())

    def pairs(self) -> ClosePairs:
        rows, columns = np.divmod(self._codes, self._count)
        return ClosePairs(rows, columns, self._distances)

    def _code(self, pairs: ClosePairs) -> Indices:
        low, high = np.minimum(pairs.rows, pairs.columns), np.maximum(pairs.rows, pairs.columns)
        return np.asarray(low * self._count + high)

    def _find(self, codes: Indices) -> tuple[Indices, NDArray[np.bool_]]:
        places = np.searchsorted(self._codes, codes)
        known = places < len(self._codes)
        known[known] = self._codes[places[known]] == codes[known]
        return places, known


class NearestSoFar:
    """Each row's `k` nearest so far, in ascending order."""

    def __init__(self, search: Search, k: int) -> None:
        require_pairs(len(search.rows) * k, 16)
        self._within = search.within
        self._distances = np.full((len(search.rows), k), np.nextafter(search.limit, np.inf))
        self._found = np.full((len(search.rows), k), -1)
        self._tried = self._found[:, :STEPS].copy()

    def __len__(self) -> int:
        return int(np.count_nonzero(self._found >= 0))

    def reach(self) -> Floats:
        return self._distances[:, -1].copy()

    def add(self, pairs: ClosePairs) -> int:
        ways = [(pairs.rows, pairs.columns), (pairs.columns, pairs.rows)][: 1 + self._within]

        def insert(start: int, stop: int) -> int:
            least, found = self._distances[start:stop], self._found[start:stop]
            return sum(_insert(*way, pairs.distances, start, least, found) for way in ways)

        # Rows are independent, so how they are shared out changes nothing.
        return sum(each_span(insert, len(self._found), 1 + len(self._found) // thread_count()))

    def onward(self, scored: Callable[[Indices, Indices, Floats], ClosePairs]) -> ClosePairs:
        """Return what is wanted of the neighbours' neighbours, by the ways that were not tried before."""
        tried, self._tried, reach = self._tried, self._found[:, :STEPS].copy(), self.reach()

        def score(start: int, stop: int) -> ClosePairs:
            pairs = np.empty((2, (stop - start) * STEPS**2), np.int64)
            count = _list_onward(self._found, self._tried, tried, start, stop, pairs[0], pairs[1])
            return scored(pairs[0, :count], pairs[1, :count], reach)

        return ClosePairs.joined(each_span(score, len(reach), ROWS_AT_ONCE))

    def hits(self, truth: ClosePairs) -> int:
        """Count whatever is as near as the true nearest, since ties leave a choice."""
        rows, firsts, sizes = np.unique(truth.rows, return_index=True, return_counts=True)
        found, reach = self._found[rows], truth.distances[firsts + sizes - 1, None] + ROUNDING
        good = (self._distances[rows] <= reach) & (found >= 0) & (found != rows[:, None])
        return int(np.minimum(good.sum(axis=1), sizes).sum())

    def pairs(self) -> ClosePairs:
        rows, places = np.nonzero(self._found >= 0)
        return ClosePairs(rows.copy(), self._found[rows, places], self._distances[rows, places])


@kernel
def _insert(
    rows: Indices, columns: Indices, distances: Floats, first: int, least: Floats, found: Indices
) -> int:
    inserted = 0
    for pair in range(len(rows)):
        row = rows[pair] - first
        if not 0 <= row < len(least):
            continue
        best, who, place = least[row], found[row], least.shape[1] - 1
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


@kernel
def _list_onward(
    found: Indices, near: Indices, tried: Indices, start: int, stop: int, rows: Indices, columns: Indices
) -> int:
    count = 0
    for row in range(start, stop):
        first = count
        for via in near[row]:
            if via < 0 or via == row:
                continue
            new = not _among(via, tried[row])
            for other in near[via]:
                untried = other >= 0 and (new or not _among(other, tried[via]))
                if untried and not _among(other, found[row]) and not _among(other, columns[first:count]):
                    rows[count], columns[count] = row, other
                    count += 1
    return count


@subkernel
def _among(value: int, values: Indices) -> bool:
    among = False
    for other in values:
        among |= other == value
    return among
