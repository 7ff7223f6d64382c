"""Scored pairs of records."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs


class Scores(NamedTuple):
    pairs: Pairs
    odds: NDArray[np.float64]  # of a match
    affinity: NDArray[Any]  # what clustering averages: in [0, 1], and low only where the records conflict
    similarity: NDArray[np.float32]  # of the texts that name the two, if texts do

    @property
    def probability(self) -> NDArray[np.float64]:
        return 1 - 1 / (1 + self.odds)

    @staticmethod
    def joined(parts: Sequence[Scores]) -> Scores:
        empty = Scores(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.float32), np.zeros(0, np.float32))
        return Scores._make(map(np.concatenate, zip(empty, *parts, strict=True)))

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.int64]) -> Scores:
        return Scores._make(array[chosen] for array in self)

    def affinity_of(self, pairs: Pairs, score: Callable[[Pairs], Scores]) -> NDArray[np.float64]:
        """Return the affinity of any pairs. Those that are not among these sorted ones go to `score`."""
        places = np.minimum(np.searchsorted(self.pairs, pairs), len(self.pairs) - 1)
        affinity, new = self.affinity[places].astype(np.float64), self.pairs[places] != pairs
        affinity[new] = score(pairs[new]).affinity
        return affinity
