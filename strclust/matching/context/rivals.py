"""How a pair stands among the other pairs of its two texts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.runs import positions
from strclust.matching.blocking.neighbours import Indices

NO_RIVAL = -12.0  # the log odds of a rival that is not there
KEPT = 8  # of each text's best scores


class BestScores:
    """Each text's best scores, from the pairs `left[i]`, `right[i]`, filled up with `floor`."""

    def __init__(self, size: int, left: Indices, right: Indices, scores: NDArray[Any], floor: float) -> None:
        owners, others = np.concatenate([left, right]), np.concatenate([right, left])
        scores = np.resize(scores, len(owners))  # A pair may score differently for its two texts.
        order = np.lexsort((-scores, owners))
        places = positions(np.bincount(owners, minlength=size))
        order, places = order[places < KEPT], places[places < KEPT]
        self.scores = np.full((size, KEPT), floor, np.float32)
        self.partners = np.full((size, KEPT), -1)
        self.scores[owners[order], places], self.partners[owners[order], places] = (
            scores[order],
            others[order],
        )

    def best_other(self, texts: Indices, partners: Indices, place: int = 0) -> NDArray[np.float32]:
        """Return each text's best score, or that in a later `place`, with anything but its partner."""
        passed = (self.partners[texts, : place + 1] == partners[:, None]).any(axis=1)
        return np.asarray(self.scores[texts, place + passed])

    def rank(self, texts: Indices, scores: NDArray[Any]) -> Indices:
        """Count each text's better scores."""
        return np.asarray((self.scores[texts] > scores.astype(np.float32)[:, None]).sum(axis=1))
