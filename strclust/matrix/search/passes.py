"""One pass of the approximate search: sort the texts by a MinHash key, and score those that land close."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strclust.arrays.sorting import rough_order
from strclust.matrix.search.close_pairs import ClosePairs, Search
from strclust.matrix.search.sketches import WORDS, fill_keys, fill_sketches, list_candidates
from strclust.metrics.base import Floats, Indices
from strclust.metrics.tokens import code_points
from strclust.runtime.threads import each_span

PAIRS_AT_ONCE = 1 << 20
KEYS_AT_ONCE = 1 << 16
FEWEST_TO_CALIBRATE = 20  # true pairs
# Sketches pick the pairs worth scoring. Where they pick more than this share, whole tiles cost less.
CROWDED = 0.12
TILE = 256
NARROWEST_TILED = 16  # window; before that, rows want nearly every pair of a tile
TILE_COST = 2  # of a pair in so small a block, beside one in the exact search


class Passes:
    """`truth` is a sample of the answer. It shows how far the sketches of neighbours differ."""

    def __init__(self, search: Search, texts: Sequence[str], truth: ClosePairs, lost: float) -> None:
        self._search = search
        self.work = 0.0  # so far, in pairs of the exact search
        self._letters, self._offsets = code_points(texts)
        self._sketches, self._sizes = np.zeros((len(texts), WORDS), np.uint64), np.zeros(len(texts))
        fill_sketches(self._letters, self._offsets, self._sketches, self._sizes)
        self._slope, self._intercept = self._calibrate(truth, lost)

    def run(self, salt: np.uint64, window: int, reach: Floats) -> ClosePairs:
        """Return the pairs within a row's `reach`, among those within `window` places in one order."""
        order = self._order(salt)
        allowances = np.zeros(len(order))
        allowances[: len(reach)] = self._slope * np.minimum(reach, 1e9) + self._intercept
        candidates = partial(self._candidates, order, window, allowances)
        probes = range(0, len(order) - TILE, len(order) // 32)
        picked = sum(len(candidates(start, start + TILE)[0]) for start in probes) / (len(probes) * TILE)
        if window >= NARROWEST_TILED and picked > CROWDED * window and not self._search.scorer.holds_gil:
            found = each_span(partial(self._tile, order, max(window, TILE), reach), len(order), TILE)
            self.work += TILE_COST * len(order) * (TILE + max(window, TILE))
        else:
            self.work += TILE_COST * len(order) * picked * 2 / CROWDED
            found = each_span(
                lambda *span: self.scored(*candidates(*span), reach), len(order), PAIRS_AT_ONCE // window
            )
        return ClosePairs.joined(found)

    def scored(self, rows: Indices, columns: Indices, reach: Floats) -> ClosePairs:
        """Return those of these pairs that either end still wants."""
        pairs = ClosePairs(rows, columns, self._search.scorer.pairs(rows, columns))
        wanted = np.maximum(reach[rows], reach[columns]) if self._search.within else reach[rows]
        return pairs.where(pairs.distances < wanted)

    def _calibrate(self, truth: ClosePairs, lost: float) -> tuple[float, float]:
        """Return the line, from a row's reach to its allowance, that keeps all but `lost` of the truth."""
        if len(truth.rows) < FEWEST_TO_CALIBRATE:
            return 1.0, 0.2  # Edits change at most their own share of the letters; the rest is margin.
        differing = np.bitwise_count(self._sketches[truth.rows] ^ self._sketches[truth.columns]).sum(axis=1)
        shares = differing / np.maximum(self._sizes[truth.rows] + self._sizes[truth.columns], 1)
        reach = np.zeros(len(self._sizes))
        np.maximum.at(reach, truth.rows, truth.distances if self._search.k else 0.0)
        reach = reach[truth.rows]
        slope = max(np.cov(reach, shares)[0, 1] / reach.var(ddof=1), 0) if np.ptp(reach) > 1e-9 else 0.0
        margin = 0.2 / np.sqrt(len(shares))  # for what a small sample leaves unseen
        return float(slope), float(np.quantile(shares - slope * reach, 1 - lost) + margin)

    def _order(self, salt: np.uint64) -> Indices:
        count = len(self._sizes)
        keys = np.empty(count, np.uint64)

        def fill(start: int, stop: int) -> None:
            fill_keys(self._letters, self._offsets[start:], salt, keys[start:stop])

        each_span(fill, count, KEYS_AT_ONCE)
        return rough_order(keys)

    def _candidates(
        self, order: Indices, window: int, allowances: Floats, start: int, stop: int
    ) -> tuple[Indices, Indices]:
        texts = order[start : stop + window]
        sides = texts if self._search.within else (texts < len(self._search.rows)).astype(np.int64)
        known = self._sketches.take(texts, axis=0), allowances[texts], self._sizes[texts], sides
        found = np.empty((2, (stop - start) * window), np.int64)
        one, other = texts[found[:, : list_candidates(*known, stop - start, window, found)]]
        return np.minimum(one, other), np.maximum(one, other)

    def _tile(self, order: Indices, window: int, reach: Floats, start: int, stop: int) -> ClosePairs:
        rows = order[start:stop]
        if self._search.within:
            columns = order[start : stop + window]
            block = self._search.scorer.block(rows, columns)
            marks = np.triu((block < reach[rows, None]) | (block < reach[columns]), 1)
        else:
            columns = order[max(start - window, 0) : stop + window]
            rows, columns = rows[rows < len(reach)], columns[columns >= len(reach)]
            block = self._search.scorer.block(rows, columns)
            marks = block < reach[rows, None]
        return ClosePairs.marked(marks, block, rows, columns)
