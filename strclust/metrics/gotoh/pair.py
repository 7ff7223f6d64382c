"""Gotoh for one pair of Python strings, where the call costs as much as the alignment."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.gotoh.alignment import Scoring, gotoh_score, gotoh_similarity
from strclust.runtime.jit import kernel

_SETTINGS = len(Scoring._fields) + 1


@kernel(allocates=True)
def _align(left_bytes: bytes, right_bytes: bytes, packed: bytes) -> float:
    # UTF-32 opens with a byte order mark.
    left, right = np.frombuffer(left_bytes, np.int32)[1:], np.frombuffer(right_bytes, np.int32)[1:]
    settings = np.frombuffer(packed, np.float64)
    scoring = Scoring(settings[0], settings[1], settings[2], settings[3], settings[4], settings[5] != 0)
    score = gotoh_score(left, right, scoring, settings[_SETTINGS:], np.empty(2 * len(right)))
    return gotoh_similarity(score, len(left), len(right), scoring) if settings[6] else score


def aligner(scoring: Scoring, kin: NDArray[np.int32], normalised: bool) -> Callable[[str, str], float]:
    """Return a function that gives two strings' score or, if `normalised`, their similarity."""
    packed = np.concatenate((scoring, [normalised], kin), dtype=np.float64).tobytes()

    def align(left: str, right: str) -> float:
        if normalised and left == right:
            return 1.0
        return _align(left.encode("utf-32", "surrogatepass"), right.encode("utf-32", "surrogatepass"), packed)

    return align
