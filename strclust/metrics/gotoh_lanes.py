"""Gotoh for one string against many. Each has a lane, and the loop over lanes becomes SIMD code.

The compiler vectorises these loops only in this shape: a fixed count of lanes, scores that already have
the lanes' type, and the rows of one array at fixed distances. Run the speed benchmark after an edit.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.alignment import NO_NAN, Scoring, cell, edge, gotoh_similarity
from strclust.metrics.base import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

LANES = 64  # more hide the loop's overhead; fewer keep long strings in the first-level cache
CACHE_LINE = 64  # bytes; a vector that lies across two is slow to store

_LETTERS, _DIAGONAL, _ACROSS, _BEST, _CARRIED = (row * LANES for row in range(5))


class Lanes(NamedTuple):
    """The working memory of one thread, all of one number type."""

    settings: NDArray[Any]  # the five scores, and the size of the largest class
    others: NDArray[Any]  # a row for each letter of the many strings
    carried: NDArray[Any]  # the rows that travel along the one string
    scores: NDArray[Any]  # a row for each of its letters
    downs: NDArray[Any]

    @classmethod
    def of(cls, number: type, scoring: Scoring, class_size: int, longest: int, longest_other: int) -> "Lanes":
        ends = LANES * np.cumsum([longest_other, _CARRIED // LANES, longest, longest])
        spare = np.zeros(ends[-1] + CACHE_LINE, number)
        aligned = spare[-spare.ctypes.data % CACHE_LINE // spare.itemsize :]
        parts = (aligned[start:end] for start, end in zip((0, *ends), ends, strict=False))
        return cls(np.array([*scoring[:5], class_size], number), *parts)


@subkernel(fastmath=NO_NAN)
def _sweep(text: NDArray[Any], lanes: Lanes, local: bool) -> None:
    """Advance every lane by one of its letters."""
    settings, _, carried, scores, downs = lanes
    match, mismatch, gap_open, gap_extend = settings[0], settings[1], settings[2], settings[3]
    number, near, spread = scores.dtype.type, settings[4], settings[5]
    for j in range(len(text)):
        here, letter = LANES * j, text[j]
        low, high = number(letter - spread), number(letter + spread)
        for lane in range(LANES):
            other, gain = carried[_LETTERS + lane], mismatch
            if spread > 1:
                gain = near if (low < other) & (other < high) else mismatch
            paired = number(carried[_DIAGONAL + lane] + (match if letter == other else gain))
            if local:
                paired = max(paired, number(0))
                carried[_BEST + lane] = max(carried[_BEST + lane], paired)
            carried[_DIAGONAL + lane] = scores[here + lane]
            scores[here + lane], carried[_ACROSS + lane], downs[here + lane] = cell(
                number, paired, carried[_ACROSS + lane], downs[here + lane], gap_open, gap_extend
            )


@subkernel(fastmath=NO_NAN)
def _align(text: NDArray[Any], sizes: Indices, scoring: Scoring, lanes: Lanes, distances: Floats) -> None:
    """Fill `distances` from `text` to the strings in the lanes, which have these ascending `sizes`."""
    _, others, carried, scores, downs = lanes
    number, length = scores.dtype.type, len(text)
    for j in range(length):
        score = edge(j + 1, scoring)
        for lane in range(LANES):
            scores[LANES * j + lane] = number(score)
        for lane in range(LANES):
            downs[LANES * j + lane] = number(score - scoring.gap_open)
    for lane in range(LANES):
        carried[_BEST + lane] = 0
    results = carried[_BEST:] if scoring.local or length == 0 else scores[LANES * (length - 1) :]
    done = 0
    for i in range(sizes[-1] + 1):
        if i:
            letters = others[LANES * (i - 1) :]
            diagonal, across = number(edge(i - 1, scoring)), number(edge(i, scoring) - scoring.gap_open)
            for lane in range(LANES):
                carried[_LETTERS + lane] = letters[lane]
                carried[_DIAGONAL + lane], carried[_ACROSS + lane] = diagonal, across
            _sweep(text, lanes, scoring.local)
        if sizes[done] == i:
            first, done = done, len(sizes)
            while sizes[done - 1] > i:
                done -= 1
            ended, finished = results[first:], distances[first:]
            for lane in range(done - first):
                finished[lane] = 1 - gotoh_similarity(np.float64(ended[lane]), i, length, scoring)


@kernel(fastmath=NO_NAN)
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
        batch = sizes[first : first + LANES]
        for lane in range(len(batch)):
            for i in range(batch[lane]):
                lanes.others[LANES * i + lane] = symbols[offsets[columns[first + lane]] + i]
        for row in range(len(rows)):
            text = symbols[offsets[rows[row]] : offsets[rows[row] + 1]]
            _align(text, batch, scoring, lanes, distances[row][first:])
