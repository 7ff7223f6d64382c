"""Gotoh for one string against many. Each has a lane, and the loop over lanes becomes SIMD code.

All the state is one flat array of rows of `LANES` numbers. Rows at fixed distances let the compiler
see that they do not overlap, without which it would not vectorise.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.alignment import NO_NAN, Scoring, cell, edge, gotoh_similarity
from strclust.metrics.base import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

LANES = 64  # more hide the loop's overhead; fewer keep long strings in the first-level cache

# The rows carried along the one string, and then two rows for each of its letters.
_LETTERS, _DIAGONAL, _ACROSS, _BEST, _CARRIED = (row * LANES for row in range(5))
_SCORE, _DOWN, _STRIDE = (row * LANES for row in range(3))


def new_state(longest: int, number: type) -> NDArray[Any]:
    """Return room to align a string of up to `longest` letters."""
    return np.zeros(_CARRIED + _STRIDE * longest, number)


@subkernel(fastmath=NO_NAN)
def _sweep(state: NDArray[Any], text: NDArray[Any], scoring: Scoring, class_size: int) -> None:
    """Advance every lane by one of its letters."""
    number = state.dtype.type
    match, mismatch, near = number(scoring.match), number(scoring.mismatch), number(scoring.near)
    gap_open, gap_extend = number(scoring.gap_open), number(scoring.gap_extend)
    floor, spread = number(0), number(class_size)
    for j in range(len(text)):
        here, letter = _CARRIED + _STRIDE * j, text[j]
        low, high = number(letter - spread), number(letter + spread)
        for lane in range(LANES):
            other = state[_LETTERS + lane]
            gain = near if (low < other) & (other < high) else mismatch
            paired = number(state[_DIAGONAL + lane] + (match if letter == other else gain))
            if scoring.local:
                paired = max(paired, floor)
                state[_BEST + lane] = max(state[_BEST + lane], paired)
            state[_DIAGONAL + lane] = state[here + _SCORE + lane]
            state[here + _SCORE + lane], state[_ACROSS + lane], state[here + _DOWN + lane] = cell(
                number, paired, state[_ACROSS + lane], state[here + _DOWN + lane], gap_open, gap_extend
            )


@subkernel(fastmath=NO_NAN)
def _align(
    text: NDArray[Any],
    others: NDArray[Any],
    sizes: Indices,
    scoring: Scoring,
    class_size: int,
    state: NDArray[Any],
    distances: Floats,
) -> None:
    """Fill `distances` from `text` to the `others`, which lie in lanes, shortest first."""
    number, length = state.dtype.type, len(text)
    for j in range(length):
        here, score = _CARRIED + _STRIDE * j, edge(j + 1, scoring)
        for lane in range(LANES):
            state[here + _SCORE + lane] = number(score)
            state[here + _DOWN + lane] = number(score - scoring.gap_open)
    for lane in range(LANES):
        state[_BEST + lane] = 0
    result = state[_BEST if scoring.local or length == 0 else _CARRIED + _STRIDE * (length - 1) + _SCORE :]
    done = i = 0
    while True:
        if sizes[done] == i:
            first = done
            done = len(sizes)
            while sizes[done - 1] > i:
                done -= 1
            scores, finished = result[first:done], distances[first:done]
            for lane in range(done - first):
                finished[lane] = 1 - gotoh_similarity(np.float64(scores[lane]), i, length, scoring)
            if done == len(sizes):
                return
        letters = others[i * LANES :]
        diagonal, across = number(edge(i, scoring)), number(edge(i + 1, scoring) - scoring.gap_open)
        for lane in range(LANES):
            state[_LETTERS + lane] = letters[lane]
            state[_DIAGONAL + lane], state[_ACROSS + lane] = diagonal, across
        _sweep(state, text, scoring, class_size)
        i += 1


@kernel
def fill_block(
    symbols: NDArray[Any],
    offsets: Indices,
    rows: Indices,
    columns: Indices,
    sizes: Indices,
    scoring: Scoring,
    class_size: int,
    state: NDArray[Any],
    others: NDArray[Any],
    distances: Floats,
) -> None:
    """Align each of `rows` with each of `columns`, which have these `sizes` and come shortest first."""
    for first in range(0, len(columns), LANES):
        batch = sizes[first : first + LANES]
        for lane in range(len(batch)):
            for i in range(batch[lane]):
                others[i * LANES + lane] = symbols[offsets[columns[first + lane]] + i]
        for row in range(len(rows)):
            text = symbols[offsets[rows[row]] : offsets[rows[row] + 1]]
            _align(text, others, batch, scoring, class_size, state, distances[row][first:])
