"""Lay texts and scores out for the Gotoh lanes, in the narrowest numbers that stay exact."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.base import Floats, Indices, Scorer
from strclust.metrics.gotoh.alignment import Scoring
from strclust.metrics.gotoh.lanes import Lanes, fill_block, fill_pairs
from strclust.metrics.tokens import code_points
from strclust.runtime.simd import LANES

_NARROW = int(np.iinfo(np.int16).max)
OUTLIER = 4  # times the length of the rest of its batch, whose lanes would idle while it runs


class GotohScorer(Scorer):
    def __init__(self, texts: Sequence[str], scoring: Scoring, kin: NDArray[np.int32]) -> None:
        letters, self._offsets = code_points(texts)
        self._sizes = np.diff(self._offsets)
        symbol_of, self._class_size = _symbols(letters, kin)
        whole = _in_whole_numbers(scoring) if 2 * symbol_of.max() < _NARROW else None
        self._scoring = whole or scoring
        self._symbols = symbol_of.astype(np.int16 if whole else np.float64)[letters]
        # A path gains or pays at most the largest score for each letter, and a gap beyond its end.
        self._narrow_letters = _NARROW // max(map(abs, whole[:5])) - 3 if whole else -1

    @cached_property
    def _wide_symbols(self) -> Floats:
        return self._symbols.astype(np.float64, copy=False)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        if len(columns) < min(LANES, len(rows)):  # too few to fill the lanes
            return np.ascontiguousarray(self.block(columns, rows).T)
        sizes = self._sizes[columns]
        order = np.argsort(sizes, kind="stable")
        usual = len(order)
        if usual > LANES:
            usual -= int(np.count_nonzero(sizes > OUTLIER * (sizes[order[-LANES // 2]] + 1)))
        distances = np.empty((len(rows), len(columns)))
        self._run(fill_block, rows, columns[order[:usual]], distances)
        if usual < len(order):
            distances[:, usual:] = self.block(rows, columns[order[usual:]])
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
        longest = int(self._sizes[inner].max(initial=0)), int(sizes.max(initial=0))
        symbols = self._symbols if sum(longest) <= self._narrow_letters else self._wide_symbols
        lanes = Lanes.of(symbols.dtype.type, self._class_size, *longest)
        fill(symbols, self._offsets, inner, outer, sizes, self._scoring, lanes, distances)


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
