"""Lay texts and scores out for the Gotoh lanes, in the narrowest numbers that stay exact."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.alignment import Scoring
from strclust.metrics.base import Floats, Indices, Scorer
from strclust.metrics.gotoh_lanes import Lanes, fill_block, fill_pairs
from strclust.metrics.simd import LANES
from strclust.metrics.tokens import code_points

_NARROW = int(np.iinfo(np.int16).max)


class GotohScorer(Scorer):
    def __init__(self, texts: Sequence[str], scoring: Scoring, kin: NDArray[np.int32]) -> None:
        letters, self._offsets = code_points(texts)
        self._sizes = np.diff(self._offsets)
        symbol_of, self._class_size = _symbols(letters, kin)
        whole = _in_whole_numbers(scoring)
        steps = 2 * int(self._sizes.max(initial=0)) + 2  # the most that one path can gain or pay for
        narrow = whole and max(steps * max(map(abs, whole[:5])), 2 * symbol_of.max(initial=0)) < _NARROW
        self._scoring = whole if whole and narrow else scoring
        self._symbols = symbol_of.astype(np.int16 if narrow else np.float64)[letters]

    def block(self, rows: Indices, columns: Indices) -> Floats:
        if len(columns) < min(LANES, len(rows)):  # too few to fill the lanes
            return np.ascontiguousarray(self.block(columns, rows).T)
        sizes = self._sizes[columns]
        order = np.argsort(sizes, kind="stable")
        distances = np.empty((len(rows), len(columns)))
        self._run(fill_block, rows, columns[order], distances)
        return distances if (sizes[1:] >= sizes[:-1]).all() else distances.take(np.argsort(order), axis=1)

    def pairs(self, left: Indices, right: Indices) -> Floats:
        sizes = self._sizes[right], self._sizes[left]
        order = np.lexsort([size.astype(np.min_scalar_type(size.max(initial=0))) for size in sizes])
        ordered, distances = np.empty(len(left)), np.empty(len(left))
        self._run(fill_pairs, left[order], right[order], ordered)
        distances[order] = ordered
        return distances

    def _run(self, fill: Callable[..., None], inner: Indices, outer: Indices, distances: Floats) -> None:
        sizes = self._sizes[outer]
        longest = self._sizes[inner].max(initial=0), sizes.max(initial=0)
        lanes = Lanes.of(self._symbols.dtype.type, self._class_size, *longest)
        fill(self._symbols, self._offsets, inner, outer, sizes, self._scoring, lanes, distances)


def _symbols(letters: NDArray[np.int32], kin: NDArray[np.int32]) -> tuple[Indices, int]:
    """Number the letters in use, so that those of one class, and no others, differ by under a class size."""
    symbol_of = np.zeros(letters.max(initial=0) + 1, np.int64)
    symbol_of[letters] = 1
    used = np.flatnonzero(symbol_of)
    heads = np.concatenate((kin[used[used < len(kin)]], used[used >= len(kin)]))
    order = np.argsort(heads, kind="stable")
    _, firsts, sizes = np.unique(heads[order], return_index=True, return_counts=True)
    class_size = int(sizes.max(initial=1))
    bases = np.arange(len(sizes)) * (2 * class_size - 1) - firsts
    symbol_of[used[order]] = bases.repeat(sizes) + np.arange(len(used))
    return symbol_of, class_size


def _in_whole_numbers(scoring: Scoring) -> Scoring | None:
    """Scale the scores, which changes no similarity, if all are simple fractions."""
    fractions = [Fraction(score).limit_denominator(100) for score in scoring[:5]]
    if tuple(map(float, fractions)) != scoring[:5]:
        return None
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    match, mismatch, gap_open, gap_extend, near = (float(fraction * scale) for fraction in fractions)
    return Scoring(match, mismatch, gap_open, gap_extend, near, scoring.local)
