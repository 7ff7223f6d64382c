"""Gotoh for many pairs at once, each in its own lane of a vector."""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.base import Floats, Indices
from strclust.metrics.gotoh.alignment import NO_NAN, Scoring, cell, edge, gotoh_similarity
from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.simd import LANES, if_equal, if_less, load, spread, store

CACHE_LINE = 64  # bytes; a vector that lies across two is slow to store


class Lanes(NamedTuple):
    """The working memory of one thread: flat arrays of one number type, in rows of `LANES`."""

    outer: NDArray[Any]  # a row for each letter of the strings in the outer loop
    inner: NDArray[Any]  # this and the next two: likewise for the inner strings, which are of one length
    scores: NDArray[Any]
    downs: NDArray[Any]
    results: NDArray[Any]
    class_size: int  # letters that differ by less are of one class

    @classmethod
    def of(cls, number: type, class_size: int, inner: int, outer: int) -> Lanes:
        spare: NDArray[Any] = np.zeros(LANES * (outer + 3 * inner + 1) + CACHE_LINE, number)
        ends = accumulate((outer, inner, inner, inner, 1), initial=0)
        rows = spare[-spare.ctypes.data % CACHE_LINE // spare.itemsize :]
        return cls._make(
            [*(rows[LANES * start : LANES * stop] for start, stop in pairwise(ends)), class_size]
        )


@subkernel(fastmath=NO_NAN)
def _align(length: int, sizes: Indices, scoring: Scoring, lanes: Lanes, distances: Floats) -> None:
    """Fill `distances` for inner strings of this `length` and outer ones of these ascending `sizes`."""
    outer, inner, scores, downs, results, class_size = lanes
    match, mismatch = spread(scores, scoring.match), spread(scores, scoring.mismatch)
    gap_open, gap_extend = spread(scores, scoring.gap_open), spread(scores, scoring.gap_extend)
    near, apart = spread(scores, scoring.near), spread(scores, class_size)
    best = zero = spread(scores, 0)
    for j in range(length):
        score = spread(scores, edge(j + 1, scoring))
        store(scores, j, score)
        store(downs, j, score - gap_open)
    done = 0
    for i in range(sizes[-1] + 1):
        if i:
            letters, diagonal = load(outer, i - 1), spread(scores, edge(i - 1, scoring))
            across = spread(scores, edge(i, scoring)) - gap_open
            for j in range(length):
                others, unequal = load(inner, j), mismatch
                if class_size > 1:
                    unequal = if_less(max(letters - others, others - letters), apart, near, mismatch)
                paired, diagonal = diagonal + if_equal(letters, others, match, unequal), load(scores, j)
                if scoring.local:
                    paired = max(paired, zero)
                    best = max(best, paired)
                score, across, down = cell(paired, across, load(downs, j), gap_open, gap_extend)
                store(scores, j, score)
                store(downs, j, down)
        if sizes[done] == i:
            first, done = done, len(sizes)
            while sizes[done - 1] > i:
                done -= 1
            store(results, 0, best if scoring.local or length == 0 else load(scores, length - 1))
            ended, finished = results[first:], distances[first:]
            for lane in range(done - first):
                finished[lane] = 1 - gotoh_similarity(np.float64(ended[lane]), i, length, scoring)


@subkernel
def _load(symbols: NDArray[Any], offsets: Indices, texts: Indices, rows: NDArray[Any]) -> None:
    """Write each text down its own lane."""
    for lane in range(len(texts)):
        text = symbols[offsets[texts[lane]] : offsets[texts[lane] + 1]]
        for i in range(len(text)):
            rows[LANES * i + lane] = text[i]


@kernel
def fill_block(
    symbols: NDArray[Any],
    offsets: Indices,
    rows: Indices,
    columns: Indices,
    sizes: Indices,
    scoring: Scoring,
    lanes: Lanes,
    distances: Floats,
) -> None:
    """Align each of `rows` with each of `columns`, which have these `sizes` and come shortest first."""
    for first in range(0, len(columns), LANES):
        _load(symbols, offsets, columns[first : first + LANES], lanes.outer)
        for row in range(len(rows)):
            text = symbols[offsets[rows[row]] : offsets[rows[row] + 1]]
            for j in range(len(text)):
                store(lanes.inner, j, spread(symbols, text[j]))
            _align(len(text), sizes[first : first + LANES], scoring, lanes, distances[row][first:])


@kernel
def fill_pairs(
    symbols: NDArray[Any],
    offsets: Indices,
    left: Indices,
    right: Indices,
    sizes: Indices,
    scoring: Scoring,
    lanes: Lanes,
    distances: Floats,
) -> None:
    """Align pairs that are sorted by the length of the left text, and then by the `sizes` of the right."""
    first = 0
    while first < len(left):
        length, stop = offsets[left[first] + 1] - offsets[left[first]], min(first + LANES, len(left))
        while offsets[left[stop - 1] + 1] - offsets[left[stop - 1]] > length:
            stop -= 1
        _load(symbols, offsets, left[first:stop], lanes.inner)
        _load(symbols, offsets, right[first:stop], lanes.outer)
        _align(length, sizes[first:stop], scoring, lanes, distances[first:])
        first = stop
