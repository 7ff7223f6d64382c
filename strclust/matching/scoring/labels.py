"""What true ids say of some pairs, as labels to learn from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs, unpack
from strclust.matching.records.true_ids import verdicts_of
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.prior import UNCERTAIN, Floats, prior_shift

FEWEST_OF_EACH = 10  # of matches and of non-matches; one kind alone shows nothing that tells them apart


class Labels(NamedTuple):
    verdicts: NDArray[np.int8]  # as `verdicts_of` gives them
    weights: Floats  # 0 where a pair teaches nothing
    blank: NDArray[np.bool_]  # neither record has an id

    @staticmethod
    def of(true_ids: Nodes | None, pairs: Pairs) -> Labels:
        verdicts, (left, right) = verdicts_of(true_ids, pairs), unpack(pairs)
        if true_ids is None or min((verdicts > 0).sum(), (verdicts < 0).sum()) < FEWEST_OF_EACH:
            return Labels(verdicts, np.zeros(len(pairs)), np.ones(len(pairs), np.bool_))
        # The pairs of a large entity repeat one another, so each counts for less.
        partners = np.bincount(np.concatenate(unpack(pairs[verdicts > 0])), minlength=len(true_ids)).clip(1)
        weights = (verdicts != 0) * (partners[left] * partners[right]) ** -0.5
        return Labels(verdicts, weights, (true_ids[left] == 0) & (true_ids[right] == 0))

    def shift(self, log_odds: Floats) -> float:
        """Return what to add to log odds that were fitted to the labels, for the records without an id.

        Ids may have been given just where duplicates were found, and then matches are rarer elsewhere.
        """
        same = self.verdicts[(self.weights > 0) & (np.abs(log_odds) < UNCERTAIN)] > 0
        return prior_shift(log_odds[self.blank], (same.sum() + 1) / (len(same) + 2)) if len(same) else 0.0
