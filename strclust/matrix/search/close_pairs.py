"""The close pairs among distinct texts, and the exact search for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.matrix.dense import SCORING, TILE_WIDTH
from strclust.metrics.base import Floats, Indices, Scorer
from strclust.runtime import memory
from strclust.runtime.threads import each_span

BYTES_A_PAIR = 80  # at the peak, while pairs are sorted
FIRST_TILE = 1024  # narrow, since the k nearest in it give a cheap bound for the rest
PAIRS_THAT_FIT = 10**7  # beyond this, the size of the answer is first estimated from a few rows
PROBED_ROWS = 32
TOO_MANY = "Lower max_distance, give k to keep only the nearest, or use dedupe to find the duplicates."


class ClosePairs(NamedTuple):
    """Pairs of texts, by index, and their distances."""

    rows: Indices
    columns: Indices
    distances: Floats

    @classmethod
    def joined(cls, parts: Sequence[ClosePairs]) -> ClosePairs:
        none = cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    @classmethod
    def marked(cls, marks: NDArray[np.bool_], block: Floats, rows: Indices, columns: Indices) -> ClosePairs:
        places = np.flatnonzero(marks)
        down, across = np.divmod(places, max(len(columns), 1))
        return cls(rows[down], columns[across], block.take(places))

    def where(self, chosen: NDArray[np.bool_] | Indices) -> ClosePairs:
        return ClosePairs(self.rows[chosen], self.columns[chosen], self.distances[chosen])

    def mirrored(self) -> ClosePairs:
        """Return every pair both ways round."""
        return ClosePairs.joined(
            [self, ClosePairs(self.columns, self.rows, self.distances).where(self.rows != self.columns)]
        )

    def nearest(self, k: int) -> ClosePairs:
        """Return each row's `k` nearest, in order; of equal distances, the lowest column comes first."""
        ordered = self.where(np.lexsort((self.columns, self.distances, self.rows)))
        return ordered.where(ranks(ordered.rows) < k)


def ranks(rows: Indices) -> Indices:
    """Return each value's place within its run of equal values."""
    places = np.arange(len(rows))
    return places - np.maximum.accumulate(np.where(np.diff(rows, prepend=-1) != 0, places, 0))


def smallest(block: Floats, k: int) -> NDArray[np.bool_]:
    """Mark the `k` least of each row; of equal ones, the first."""
    if block.shape[1] <= k:
        return np.ones(block.shape, bool)
    kth = np.partition(block, k - 1, axis=1)[:, k - 1, None]
    less, tied = block < kth, block == kth
    return np.asarray(less | (tied & (tied.cumsum(axis=1) <= k - less.sum(axis=1, keepdims=True))))


def require_pairs(count: float, bytes_each: int = BYTES_A_PAIR) -> None:
    """Raise unless so many pairs fit in memory."""
    memory.require(count * bytes_each, f"A sparse matrix of about {count:,.0f} pairs", TOO_MANY)


@dataclass(frozen=True)
class Search:
    """Asks for each row's `k` nearest columns within `limit`, or for all of those if `k` is None."""

    scorer: Scorer
    rows: Indices
    columns: Indices  # the very array `rows`, in a search within one list
    limit: float
    k: int | None

    @property
    def within(self) -> bool:
        return self.rows is self.columns

    @property
    def halved(self) -> bool:
        """Whether one way round answers for both, so that the answer has no row beyond its column."""
        return self.within and self.k is None

    @property
    def work(self) -> float:
        """How many pairs the exact search scores."""
        return len(self.rows) * len(self.columns) / (2 if self.halved else 1)

    def exactly(self) -> ClosePairs:
        """Score every pair."""
        if len(self.rows) * min(self.k or np.inf, len(self.columns)) > PAIRS_THAT_FIT:
            probe = self.rows[:: len(self.rows) // PROBED_ROWS + 1]
            require_pairs(len(self.scan(probe, self.columns).rows) * len(self.rows) / len(probe))

        def strip(start: int, stop: int) -> ClosePairs:
            rows = self.rows[start:stop]
            found = self.scan(rows, self.columns[start:] if self.halved else self.columns)
            return found.where(found.rows <= found.columns) if self.halved else found

        return ClosePairs.joined(each_span(strip, len(self.rows), self.scorer.strip, SCORING))

    def scan(self, rows: Indices, columns: Indices) -> ClosePairs:
        """Return the true answer for some rows, among ascending columns."""
        parts, start = [], 0
        bounds = np.full((len(rows), 1), np.nextafter(self.limit, np.inf))
        while start < len(columns):
            tile = columns[start : start + (FIRST_TILE if self.k and not start else TILE_WIDTH)]
            block = self.scorer.block(rows, tile)
            marks = block < bounds
            if self.k and np.count_nonzero(marks) > block.size // 8:
                marks &= smallest(block, self.k)
            parts.append(ClosePairs.marked(marks, block, rows, tile))
            if self.k:
                parts = [best := ClosePairs.joined(parts).nearest(self.k)]
                last = ranks(best.rows) == self.k - 1
                bounds[np.searchsorted(rows, best.rows[last]), 0] = best.distances[last]
            start += len(tile)
        return ClosePairs.joined(parts)
