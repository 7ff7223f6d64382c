"""Gotoh's alignment with affine gaps, for one pair of integer sequences. Kernels call these."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.runtime.jit import subkernel

NO_NAN = {"nnan", "nsz"}  # lets `max` be one instruction, and changes no rounding
NO_KIN = np.zeros(0, np.int32)


class Scoring(NamedTuple):
    """What an alignment gains and pays. A gap of length k costs `gap_open + (k - 1) * gap_extend`."""

    match: float = 2.0
    mismatch: float = -1.0
    gap_open: float = 2.0
    gap_extend: float = 1.0
    near: float = 1.0  # for two different letters of one class
    local: bool = False


@subkernel(fastmath=NO_NAN)
def cell(paired: Any, across: Any, down: Any, gap_open: Any, gap_extend: Any) -> Any:
    """Take the three ways into a cell; return its score, and that of the gaps that leave it.

    They are numbers for one pair, and vectors for many.
    """
    not_across, not_down = max(paired, down), max(paired, across)
    return (
        max(not_across, across),
        max(across - gap_extend, not_across - gap_open),
        max(down - gap_extend, not_down - gap_open),
    )


@subkernel
def edge(length: int, scoring: Scoring) -> float:
    """Return the score of `length` letters against none."""
    return 0.0 if scoring.local or length == 0 else -scoring.gap_open - (length - 1) * scoring.gap_extend


@subkernel(fastmath=NO_NAN)
def gotoh_score(
    left: NDArray[Any], right: NDArray[Any], scoring: Scoring, kin: NDArray[Any], scratch: NDArray[np.float64]
) -> float:
    """Return the score of the best alignment, using `scratch[: 2 * len(right)]`.

    `kin[letter]` is the first letter of that letter's class; letters past its end have no class.

    >>> jon, john = np.frombuffer(b"jon", np.uint8), np.frombuffer(b"john", np.uint8)
    >>> float(gotoh_score(jon, john, Scoring(), NO_KIN, np.empty(8)))
    4.0
    """
    match, mismatch, gap_open, gap_extend, near, local = scoring
    floor = 0.0 if local else -1e300
    score = best = 0.0
    for j in range(len(right)):
        scratch[2 * j] = score = edge(j + 1, scoring)
        scratch[2 * j + 1] = score - gap_open
    for i in range(len(left)):
        letter = left[i]
        classed = letter < len(kin)
        diagonal, score = edge(i, scoring), edge(i + 1, scoring)
        across = score - gap_open
        for j in range(len(right)):
            other = right[j]
            unequal = near if classed and other < len(kin) and kin[letter] == kin[other] else mismatch
            paired = max(diagonal + (match if letter == other else unequal), floor)
            diagonal = scratch[2 * j]
            score, across, down = cell(paired, across, scratch[2 * j + 1], gap_open, gap_extend)
            scratch[2 * j], scratch[2 * j + 1] = score, down
            best = max(best, paired)
    return best if local else score


@subkernel
def gotoh_similarity(score: float, left_length: int, right_length: int, scoring: Scoring) -> float:
    """Return a score as a share, in [0, 1], of what texts of these lengths score against themselves.

    That is the shorter text's own score for a local alignment, and else the geometric mean of both.

    >>> gotoh_similarity(7.0, 5, 5, Scoring())
    0.7
    """
    if left_length == 0 or right_length == 0:
        return 1.0 if left_length == right_length else 0.0
    shorter, product = float(min(left_length, right_length)), float(left_length) * right_length
    return min(max(score / (scoring.match * (shorter if scoring.local else math.sqrt(product))), 0.0), 1.0)
