"""What becomes of a record's rows, and how sure that is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import Pairs, unpack
from strclust.matching.resolution.linkage import Floats, Nodes
from strclust.matching.scoring.scores import Scores

# The most odds that a pair keeps once its clusters, taken as wholes, have been found to differ.
OVERRULED = 5.0


class Verdicts(NamedTuple):
    clusters: Nodes  # the least record of each record's cluster
    lone: NDArray[np.bool_]  # the record matches nothing, not even itself, so each of its rows is alone
    confidence: Floats  # that its rows belong where they are, or if lone, that they have no duplicate


def judge_clusters(clusters: Nodes, scores: Scores, matched: NDArray[np.bool_], together: Pairs) -> Verdicts:
    """Return the verdict on each record. `scores` holds each record that has copies, paired with itself.

    `matched` says which of its pairs reached the threshold.
    """
    (left, right), odds, size = unpack(scores.pairs), scores.odds, len(clusters)
    inside, itself = clusters[left] == clusters[right], left == right
    own, rival = np.zeros(size), np.zeros(size)
    for side in (left, right):
        np.maximum.at(own, side[inside], odds[inside])
        np.add.at(rival, side[~inside], odds[~inside])
    lone = np.bincount(clusters, minlength=size)[clusters] == 1
    lone[left[itself][matched[itself]]] = False
    rival = np.minimum(rival, OVERRULED * np.maximum(own, 1))
    confidence = np.where(lone, 1, own) / (1 + own + rival)
    marked = np.concatenate(unpack(together))
    lone[marked], confidence[marked] = False, 1
    return Verdicts(clusters, lone, confidence)
